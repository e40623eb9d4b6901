/* Pinned and registered host memory. */
#include "runtime/api/forward.h"
#include "runtime/cache/cache.h"

cudaError_t cudaHostAlloc(void **memory, size_t size, unsigned int flags) {
    LOGGED(cudaHostAlloc, memory, size, flags);
    CHECK(enter_context());
    REQUIRE(memory);
    *memory = NULL;
    return size ? finish(cache_allocate(memory, size, PINNED_MEMORY, flags)) : cudaSuccess;
}

cudaError_t cudaMallocHost(void **memory, size_t size) {
    LOGGED(cudaMallocHost, memory, size);
    return cudaHostAlloc(memory, size, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void *memory) {
    LOGGED(cudaFreeHost, memory);
    CHECK(enter_context());
    return finish(cache_free(memory, PINNED_MEMORY));
}

FORWARD(cudaHostRegister, NEEDS_CONTEXT, cuMemHostRegister, (void *, memory), (size_t, size),
        (unsigned int, flags))

FORWARD(cudaHostUnregister, NEEDS_CONTEXT, cuMemHostUnregister, (void *, memory))

cudaError_t cudaHostGetDevicePointer(void **alias, void *memory, unsigned int flags) {
    LOGGED(cudaHostGetDevicePointer, alias, memory, flags);
    CHECK(enter_context());
    REQUIRE(alias);
    *alias = NULL;
    return finish(driver.cuMemHostGetDevicePointer((CUdeviceptr *)alias, memory, flags));
}

FORWARD(cudaHostGetFlags, NEEDS_CONTEXT, cuMemHostGetFlags, (unsigned int *, flags),
        (void *, memory))
