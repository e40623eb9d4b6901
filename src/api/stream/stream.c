/* Creating streams, asking about them and waiting for them. */
#include "api/entry.h"
#include "runtime/waits.h"

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned int flags) {
    LOGGED(cudaStreamCreateWithFlags, stream, flags);
    CHECK(enter_context());
    return finish(driver.cuStreamCreate(stream, flags));
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    LOGGED(cudaStreamCreate, stream);
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned int flags, int priority) {
    LOGGED(cudaStreamCreateWithPriority, stream, flags, priority);
    CHECK(enter_context());
    return finish(driver.cuStreamCreateWithPriority(stream, flags, priority));
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    LOGGED(cudaStreamDestroy, stream);
    CHECK(enter_context());
    return finish(driver.cuStreamDestroy(stream));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    LOGGED(cudaStreamSynchronize, stream);
    CHECK(enter_context());
    return finish(wait_for_stream(stream));
}
PTSZ_TWIN(cudaStreamSynchronize, (cudaStream_t stream), (stream))

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    LOGGED(cudaStreamQuery, stream);
    CHECK(enter_context());
    return finish(driver.cuStreamQuery(stream));
}
PTSZ_TWIN(cudaStreamQuery, (cudaStream_t stream), (stream))

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags) {
    LOGGED(cudaStreamWaitEvent, stream, event, flags);
    CHECK(enter_context());
    return finish(driver.cuStreamWaitEvent(stream, event, flags));
}
PTSZ_TWIN(cudaStreamWaitEvent, (cudaStream_t stream, cudaEvent_t event, unsigned int flags),
          (stream, event, flags))

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *memory, size_t size,
                                     unsigned int flags) {
    LOGGED(cudaStreamAttachMemAsync, stream, memory, size, flags);
    CHECK(enter_context());
    return finish(driver.cuStreamAttachMemAsync(stream, (CUdeviceptr)memory, size, flags));
}
PTSZ_TWIN(cudaStreamAttachMemAsync,
          (cudaStream_t stream, void *memory, size_t size, unsigned int flags),
          (stream, memory, size, flags))

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int *flags) {
    LOGGED(cudaStreamGetFlags, stream, flags);
    CHECK(enter_context());
    return finish(driver.cuStreamGetFlags(stream, flags));
}
PTSZ_TWIN(cudaStreamGetFlags, (cudaStream_t stream, unsigned int *flags), (stream, flags))

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
    LOGGED(cudaStreamGetPriority, stream, priority);
    CHECK(enter_context());
    return finish(driver.cuStreamGetPriority(stream, priority));
}
PTSZ_TWIN(cudaStreamGetPriority, (cudaStream_t stream, int *priority), (stream, priority))

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
    LOGGED(cudaStreamGetId, stream, id);
    CHECK(enter_context());
    return finish(driver.cuStreamGetId(stream, id));
}
PTSZ_TWIN(cudaStreamGetId, (cudaStream_t stream, unsigned long long *id), (stream, id))

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
    LOGGED(cudaStreamGetDevice, stream, device);
    CHECK(runtime_init());
    REQUIRE(device);
    RETURN_BINDING_IF_NEEDED(driver.cuStreamGetDevice(stream, device));
}
PTSZ_TWIN(cudaStreamGetDevice, (cudaStream_t stream, int *device), (stream, device))

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   cudaLaunchAttributeValue *value) {
    LOGGED(cudaStreamGetAttribute, stream, attribute, value);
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
    LOGGED(cudaStreamSetAttribute, stream, attribute, value);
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
    LOGGED(cudaStreamCopyAttributes, stream, source);
    CHECK(enter_context());
    return finish(driver.cuStreamCopyAttributes(stream, source));
}

/* Not a plain twin, because it has two streams. */
__typeof__(cudaStreamCopyAttributes) cudaStreamCopyAttributes_ptsz;
cudaError_t cudaStreamCopyAttributes_ptsz(cudaStream_t stream, cudaStream_t source) {
    LOGGED(cudaStreamCopyAttributes_ptsz, stream, source);
    return cudaStreamCopyAttributes(per_thread(stream), per_thread(source));
}
