/* Keeps the device memory of our graphs available to the program. */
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
