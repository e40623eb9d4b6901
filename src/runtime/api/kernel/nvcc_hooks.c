#include "runtime/api/kernel/nvcc_hooks.h"

#include "runtime/api/entry.h"
#include "runtime/kernels/call_configuration.h"
#include "runtime/kernels/kernel_rules.h"

/* nvcc passes constants for most of the parameters. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

void **__cudaRegisterFatBinary(void *wrapper) {
    return (void **)registry_add(wrapper);
}

void __cudaRegisterFatBinaryEnd(void **fatbin) {
    registry_complete((Fatbin *)fatbin);
}

void __cudaUnregisterFatBinary(void **fatbin) {
    registry_remove((Fatbin *)fatbin);
}

void __cudaRegisterFunction(void **fatbin, const char *stub, char *device_name, const char *name,
                            int thread_limit, uint3 *thread, uint3 *block_index, dim3 *block,
                            dim3 *grid, int *warp_size) {
    registry_add_symbol((Fatbin *)fatbin, (void *)stub, name, SYMBOL_KERNEL);
}

void __cudaRegisterVar(void **fatbin, char *shadow, char *device_name, const char *name,
                       int external, size_t size, int constant, int global) {
    registry_add_symbol((Fatbin *)fatbin, shadow, name, SYMBOL_VARIABLE);
}

void __cudaRegisterManagedVar(void **fatbin, void **slot, char *device_name, const char *name,
                              int external, size_t size, int constant, int global) {
    registry_add_symbol((Fatbin *)fatbin, (void *)slot, name, SYMBOL_MANAGED);
}

/* Called before host code touches a managed variable, until it returns that the variables' host
   pointers are set. */
char __cudaInitModule(void **fatbin) {
    return (char)(fatbin && enter_context() == 0 && load_fatbin((Fatbin *)fatbin) == 0);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
    return finish(push_call_configuration(&(CallConfiguration){grid, block, shared_bytes, stream}));
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                       void *stream) {
    CallConfiguration configuration;
    CHECK(pop_call_configuration(&configuration));
    *grid = configuration.grid;
    *block = configuration.block;
    *shared_bytes = configuration.shared_bytes;
    *(cudaStream_t *)stream = configuration.stream;
    return cudaSuccess;
}

/* nvcc's stub caches the handle even after a failure, so the handle must identify the kernel then
   too. */
cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *stub) {
    LOGGED(__cudaGetKernel, kernel, stub);
    if (kernel && stub)
        *kernel = (cudaKernel_t)stub;
    return finish(look_up_for_stub(kernel, stub));
}
