/* Memory and semaphores imported from other APIs. */
#include "runtime/api/forward.h"
#include "runtime/convert/channel_format.h"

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

FORWARD(cudaDestroyExternalMemory, NEEDS_CONTEXT, cuDestroyExternalMemory,
        (cudaExternalMemory_t, memory, CUexternalMemory))

cudaError_t cudaImportExternalSemaphore(cudaExternalSemaphore_t *semaphore,
                                        const struct cudaExternalSemaphoreHandleDesc *description) {
    LOGGED(cudaImportExternalSemaphore, semaphore, description);
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC clean = {0};
    CHECK(enter_context());
    REQUIRE(description);
    COPY_UP_TO_RESERVED(clean, description);
    return finish(driver.cuImportExternalSemaphore((CUexternalSemaphore *)semaphore, &clean));
}

FORWARD_WITH_PTSZ(cudaSignalExternalSemaphoresAsync, cudaSignalExternalSemaphoresAsync_ptsz,
                  NEEDS_CONTEXT, cuSignalExternalSemaphoresAsync,
                  (const cudaExternalSemaphore_t *, semaphores, const CUexternalSemaphore *),
                  (const struct cudaExternalSemaphoreSignalParams *, parameters,
                   const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *),
                  (unsigned int, count), (cudaStream_t, stream))

FORWARD_WITH_PTSZ(cudaWaitExternalSemaphoresAsync, cudaWaitExternalSemaphoresAsync_ptsz,
                  NEEDS_CONTEXT, cuWaitExternalSemaphoresAsync,
                  (const cudaExternalSemaphore_t *, semaphores, const CUexternalSemaphore *),
                  (const struct cudaExternalSemaphoreWaitParams *, parameters,
                   const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *),
                  (unsigned int, count), (cudaStream_t, stream))

FORWARD(cudaDestroyExternalSemaphore, NEEDS_CONTEXT, cuDestroyExternalSemaphore,
        (cudaExternalSemaphore_t, semaphore, CUexternalSemaphore))
