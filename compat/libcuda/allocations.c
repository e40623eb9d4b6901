/* Keeps the device memory of our graphs available to the program. */
#include "driver/launch_signature.h"
#include "front.h"
#include "overrides.h"

/* Counts the memory that we hold as free, or the program would see it as a leak. */
OVERRIDE(cuMemGetInfo_v2, size_t *available, size_t *total) {
    const CUresult result = REAL(cuMemGetInfo_v2)(available, total);
    if (result == CUDA_SUCCESS && available)
        *available += staging_device_bytes(front_staging_if_started());
    return result;
}

#define ALLOCATOR(symbol, arguments, ...)                                      \
    OVERRIDE(symbol, __VA_ARGS__) {                                            \
        front_let_copies_launch();                                             \
        RETURN_ALLOCATION(front_staging_if_started(), REAL(symbol) arguments); \
    }
#define STREAM_ALLOCATORS(symbol, ...) \
    ALLOCATOR(symbol, __VA_ARGS__)     \
    ALLOCATOR(symbol##_ptsz, __VA_ARGS__)

ALLOCATOR(cuMemAlloc_v2, (memory, size), CUdeviceptr *memory, size_t size)
ALLOCATOR(cuMemAllocPitch_v2, (memory, pitch, width, height, element), CUdeviceptr *memory,
          size_t *pitch, size_t width, size_t height, unsigned element)
STREAM_ALLOCATORS(cuMemAllocAsync, (memory, size, stream), CUdeviceptr *memory, size_t size,
                  CUstream stream)
STREAM_ALLOCATORS(cuMemAllocFromPoolAsync, (memory, size, pool, stream), CUdeviceptr *memory,
                  size_t size, CUmemoryPool pool, CUstream stream)
ALLOCATOR(cuMemCreate, (handle, size, properties, flags), CUmemGenericAllocationHandle *handle,
          size_t size, const CUmemAllocationProp *properties, unsigned long long flags)
ALLOCATOR(cuArrayCreate_v2, (array, shape), CUarray *array, const CUDA_ARRAY_DESCRIPTOR *shape)
ALLOCATOR(cuArray3DCreate_v2, (array, shape), CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape)
ALLOCATOR(cuMipmappedArrayCreate, (array, shape, levels), CUmipmappedArray *array,
          const CUDA_ARRAY3D_DESCRIPTOR *shape, unsigned levels)

/* These allocate as a side effect: to load a kernel's code, for its stack, and so on. So do the
   functions in lean.c that load code or set a limit. */
STREAM_ALLOCATORS(cuLaunchKernel, (KERNEL_ARGUMENTS, extra), KERNEL_PARAMETERS, void **extra)
STREAM_ALLOCATORS(cuLaunchCooperativeKernel, (KERNEL_ARGUMENTS), KERNEL_PARAMETERS)
STREAM_ALLOCATORS(cuLaunchKernelEx, (config, kernel, arguments, extra),
                  const CUlaunchConfig *config, CUfunction kernel, void **arguments, void **extra)
ALLOCATOR(cuKernelGetFunction, (function, kernel), CUfunction *function, CUkernel kernel)
ALLOCATOR(cuModuleGetFunction, (function, module, name), CUfunction *function, CUmodule module,
          const char *name)
ALLOCATOR(cuLibraryGetModule, (module, library), CUmodule *module, CUlibrary library)
ALLOCATOR(cuLibraryGetGlobal, (memory, size, library, name), CUdeviceptr *memory, size_t *size,
          CUlibrary library, const char *name)
ALLOCATOR(cuStreamCreate, (stream, flags), CUstream *stream, unsigned flags)
ALLOCATOR(cuStreamCreateWithPriority, (stream, flags, priority), CUstream *stream, unsigned flags,
          int priority)
ALLOCATOR(cuGraphInstantiateWithFlags, (exec, graph, flags), CUgraphExec *exec, CUgraph graph,
          unsigned long long flags)
STREAM_ALLOCATORS(cuGraphInstantiateWithParams, (exec, graph, parameters), CUgraphExec *exec,
                  CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS *parameters)
