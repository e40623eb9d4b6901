/* Advice about managed memory, with a device's number for the location. */
#include "api/entry.h"

cudaError_t cudaMemAdvise(const void *memory, size_t size, enum cudaMemoryAdvise advice,
                          int device) {
    LOGGED(cudaMemAdvise, memory, size, advice, device);
    CHECK(enter_context());
    return finish(
        driver.cuMemAdvise_v8000((CUdeviceptr)memory, size, (CUmem_advise)advice, device));
}

cudaError_t cudaMemPrefetchAsync(const void *memory, size_t size, int device, cudaStream_t stream) {
    LOGGED(cudaMemPrefetchAsync, memory, size, device, stream);
    CHECK(enter_context());
    return finish(driver.cuMemPrefetchAsync_v8000((CUdeviceptr)memory, size, device, stream));
}
PTSZ_TWIN(cudaMemPrefetchAsync, (const void *memory, size_t size, int device, cudaStream_t stream),
          (memory, size, device, stream))
