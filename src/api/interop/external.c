/* Memory and semaphores imported from other APIs. */
#include "api/entry.h"
#include "convert/channel_format.h"

cudaError_t cudaImportExternalMemory(cudaExternalMemory_t *memory,
                                     const struct cudaExternalMemoryHandleDesc *description) {
    LOGGED(cudaImportExternalMemory, memory, description);
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC clean = {0};
    CHECK(enter_context());
    REQUIRE(description);
    COPY_UP_TO_RESERVED(clean, description);
    return finish(driver.cuImportExternalMemory((CUexternalMemory *)memory, &clean));
}

cudaError_t
cudaExternalMemoryGetMappedBuffer(void **buffer, cudaExternalMemory_t memory,
                                  const struct cudaExternalMemoryBufferDesc *description) {
    LOGGED(cudaExternalMemoryGetMappedBuffer, buffer, memory, description);
    CUDA_EXTERNAL_MEMORY_BUFFER_DESC clean = {0};
    CHECK(enter_context());
    REQUIRE(description);
    COPY_UP_TO_RESERVED(clean, description);
    return finish(driver.cuExternalMemoryGetMappedBuffer((CUdeviceptr *)buffer,
                                                         (CUexternalMemory)memory, &clean));
}

cudaError_t cudaExternalMemoryGetMappedMipmappedArray(
    cudaMipmappedArray_t *mipmap, cudaExternalMemory_t memory,
    const struct cudaExternalMemoryMipmappedArrayDesc *description) {
    LOGGED(cudaExternalMemoryGetMappedMipmappedArray, mipmap, memory, description);
    CHECK(enter_context());
    REQUIRE(description);
    CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC recipe = {.offset = description->offset,
                                                        .numLevels = description->numLevels};
    CHECK(describe_array(&description->formatDesc, description->extent, description->flags,
                         &recipe.arrayDesc));
    return finish(driver.cuExternalMemoryGetMappedMipmappedArray(
        (CUmipmappedArray *)mipmap, (CUexternalMemory)memory, &recipe));
}

cudaError_t cudaDestroyExternalMemory(cudaExternalMemory_t memory) {
    LOGGED(cudaDestroyExternalMemory, memory);
    CHECK(enter_context());
    return finish(driver.cuDestroyExternalMemory((CUexternalMemory)memory));
}

cudaError_t cudaImportExternalSemaphore(cudaExternalSemaphore_t *semaphore,
                                        const struct cudaExternalSemaphoreHandleDesc *description) {
    LOGGED(cudaImportExternalSemaphore, semaphore, description);
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC clean = {0};
    CHECK(enter_context());
    REQUIRE(description);
    COPY_UP_TO_RESERVED(clean, description);
    return finish(driver.cuImportExternalSemaphore((CUexternalSemaphore *)semaphore, &clean));
}

cudaError_t
cudaSignalExternalSemaphoresAsync(const cudaExternalSemaphore_t *semaphores,
                                  const struct cudaExternalSemaphoreSignalParams *parameters,
                                  unsigned int count, cudaStream_t stream) {
    LOGGED(cudaSignalExternalSemaphoresAsync, semaphores, parameters, count, stream);
    CHECK(enter_context());
    return finish(driver.cuSignalExternalSemaphoresAsync(
        (const CUexternalSemaphore *)semaphores,
        (const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *)parameters, count, stream));
}
PTSZ_TWIN(cudaSignalExternalSemaphoresAsync,
          (const cudaExternalSemaphore_t *semaphores,
           const struct cudaExternalSemaphoreSignalParams *parameters, unsigned int count,
           cudaStream_t stream),
          (semaphores, parameters, count, stream))

cudaError_t
cudaWaitExternalSemaphoresAsync(const cudaExternalSemaphore_t *semaphores,
                                const struct cudaExternalSemaphoreWaitParams *parameters,
                                unsigned int count, cudaStream_t stream) {
    LOGGED(cudaWaitExternalSemaphoresAsync, semaphores, parameters, count, stream);
    CHECK(enter_context());
    return finish(driver.cuWaitExternalSemaphoresAsync(
        (const CUexternalSemaphore *)semaphores,
        (const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *)parameters, count, stream));
}
PTSZ_TWIN(cudaWaitExternalSemaphoresAsync,
          (const cudaExternalSemaphore_t *semaphores,
           const struct cudaExternalSemaphoreWaitParams *parameters, unsigned int count,
           cudaStream_t stream),
          (semaphores, parameters, count, stream))

cudaError_t cudaDestroyExternalSemaphore(cudaExternalSemaphore_t semaphore) {
    LOGGED(cudaDestroyExternalSemaphore, semaphore);
    CHECK(enter_context());
    return finish(driver.cuDestroyExternalSemaphore((CUexternalSemaphore)semaphore));
}
