/* Creating streams, asking about them and waiting for them. */
#include "api/entry.h"
#include "transfer/waits.h"

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned int flags) {
    CHECK(enter_context());
    return finish(driver.cuStreamCreate(stream, flags));
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned int flags, int priority) {
    CHECK(enter_context());
    return finish(driver.cuStreamCreateWithPriority(stream, flags, priority));
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    CHECK(enter_context());
    return finish(driver.cuStreamDestroy(stream));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    CHECK(enter_context());
    return finish(wait_for_stream(stream));
}
PTSZ_TWIN(cudaStreamSynchronize, (cudaStream_t stream), (stream))

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    CHECK(enter_context());
    return finish(driver.cuStreamQuery(stream));
}
PTSZ_TWIN(cudaStreamQuery, (cudaStream_t stream), (stream))

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags) {
    CHECK(enter_context());
    return finish(driver.cuStreamWaitEvent(stream, event, flags));
}
PTSZ_TWIN(cudaStreamWaitEvent, (cudaStream_t stream, cudaEvent_t event, unsigned int flags),
          (stream, event, flags))

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *memory, size_t size,
                                     unsigned int flags) {
    CHECK(enter_context());
    return finish(driver.cuStreamAttachMemAsync(stream, (CUdeviceptr)memory, size, flags));
}
PTSZ_TWIN(cudaStreamAttachMemAsync,
          (cudaStream_t stream, void *memory, size_t size, unsigned int flags),
          (stream, memory, size, flags))

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int *flags) {
    CHECK(enter_context());
    return finish(driver.cuStreamGetFlags(stream, flags));
}
PTSZ_TWIN(cudaStreamGetFlags, (cudaStream_t stream, unsigned int *flags), (stream, flags))

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
    CHECK(enter_context());
    return finish(driver.cuStreamGetPriority(stream, priority));
}
PTSZ_TWIN(cudaStreamGetPriority, (cudaStream_t stream, int *priority), (stream, priority))

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
    CHECK(enter_context());
    return finish(driver.cuStreamGetId(stream, id));
}
PTSZ_TWIN(cudaStreamGetId, (cudaStream_t stream, unsigned long long *id), (stream, id))

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
    CHECK(runtime_init());
    REQUIRE(device);
    RETURN_BINDING_IF_NEEDED(driver.cuStreamGetDevice(stream, device));
}
PTSZ_TWIN(cudaStreamGetDevice, (cudaStream_t stream, int *device), (stream, device))

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   cudaLaunchAttributeValue *value) {
    CHECK(enter_context());
    REQUIRE(value);
    return finish(
        driver.cuStreamGetAttribute(stream, (CUstreamAttrID)attribute, (CUstreamAttrValue *)value));
}
PTSZ_TWIN(cudaStreamGetAttribute,
          (cudaStream_t stream, cudaLaunchAttributeID attribute, cudaLaunchAttributeValue *value),
          (stream, attribute, value))

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue *value) {
    CHECK(enter_context());
    REQUIRE(value);
    return finish(driver.cuStreamSetAttribute(stream, (CUstreamAttrID)attribute,
                                              (const CUstreamAttrValue *)value));
}
PTSZ_TWIN(cudaStreamSetAttribute,
          (cudaStream_t stream, cudaLaunchAttributeID attribute,
           const cudaLaunchAttributeValue *value),
          (stream, attribute, value))

cudaError_t cudaStreamCopyAttributes(cudaStream_t stream, cudaStream_t source) {
    CHECK(enter_context());
    return finish(driver.cuStreamCopyAttributes(stream, source));
}
PTSZ_TWIN(cudaStreamCopyAttributes, (cudaStream_t stream, cudaStream_t source),
          (stream, per_thread(source)))
