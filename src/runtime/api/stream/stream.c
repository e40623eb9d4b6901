/* Creating streams, asking about them and waiting for them. */
#include "runtime/api/forward.h"

FORWARD(cudaStreamCreateWithFlags, NEEDS_CONTEXT, cuStreamCreate, (cudaStream_t *, stream),
        (unsigned int, flags))

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    LOGGED(cudaStreamCreate, stream);
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

FORWARD(cudaStreamCreateWithPriority, NEEDS_CONTEXT, cuStreamCreateWithPriority,
        (cudaStream_t *, stream), (unsigned int, flags), (int, priority))

FORWARD(cudaStreamDestroy, NEEDS_CONTEXT, cuStreamDestroy, (cudaStream_t, stream))

FORWARD_WITH_PTSZ(cudaStreamSynchronize, cudaStreamSynchronize_ptsz, NEEDS_CONTEXT,
                  cuStreamSynchronize, (cudaStream_t, stream))

FORWARD_WITH_PTSZ(cudaStreamQuery, cudaStreamQuery_ptsz, NEEDS_CONTEXT, cuStreamQuery,
                  (cudaStream_t, stream))

FORWARD_WITH_PTSZ(cudaStreamWaitEvent, cudaStreamWaitEvent_ptsz, NEEDS_CONTEXT, cuStreamWaitEvent,
                  (cudaStream_t, stream), (cudaEvent_t, event), (unsigned int, flags))

FORWARD_WITH_PTSZ(cudaStreamAttachMemAsync, cudaStreamAttachMemAsync_ptsz, NEEDS_CONTEXT,
                  cuStreamAttachMemAsync, (cudaStream_t, stream), (void *, memory, CUdeviceptr),
                  (size_t, size), (unsigned int, flags))

FORWARD_WITH_PTSZ(cudaStreamGetFlags, cudaStreamGetFlags_ptsz, NEEDS_CONTEXT, cuStreamGetFlags,
                  (cudaStream_t, stream), (unsigned int *, flags))

FORWARD_WITH_PTSZ(cudaStreamGetPriority, cudaStreamGetPriority_ptsz, NEEDS_CONTEXT,
                  cuStreamGetPriority, (cudaStream_t, stream), (int *, priority))

FORWARD_WITH_PTSZ(cudaStreamGetId, cudaStreamGetId_ptsz, NEEDS_CONTEXT, cuStreamGetId,
                  (cudaStream_t, stream), (unsigned long long *, id))

DEFINE_WITH_PTSZ(cudaStreamGetDevice, cudaStreamGetDevice_ptsz, (cudaStream_t, stream),
                 (int *, device)) {
    CHECK(runtime_init());
    REQUIRE(device);
    RETURN_WITH(MAY_NEED_CONTEXT, driver.cuStreamGetDevice(stream, device));
}

DEFINE_WITH_PTSZ(cudaStreamGetAttribute, cudaStreamGetAttribute_ptsz, (cudaStream_t, stream),
                 (cudaLaunchAttributeID, attribute), (cudaLaunchAttributeValue *, value)) {
    CHECK(enter_context());
    REQUIRE(value);
    return finish(
        driver.cuStreamGetAttribute(stream, (CUstreamAttrID)attribute, (CUstreamAttrValue *)value));
}

DEFINE_WITH_PTSZ(cudaStreamSetAttribute, cudaStreamSetAttribute_ptsz, (cudaStream_t, stream),
                 (cudaLaunchAttributeID, attribute), (const cudaLaunchAttributeValue *, value)) {
    CHECK(enter_context());
    REQUIRE(value);
    return finish(driver.cuStreamSetAttribute(stream, (CUstreamAttrID)attribute,
                                              (const CUstreamAttrValue *)value));
}

FORWARD(cudaStreamCopyAttributes, NEEDS_CONTEXT, cuStreamCopyAttributes, (cudaStream_t, stream),
        (cudaStream_t, source))

/* Written by hand, because it has two streams. */
__typeof__(cudaStreamCopyAttributes) cudaStreamCopyAttributes_ptsz;
cudaError_t cudaStreamCopyAttributes_ptsz(cudaStream_t stream, cudaStream_t source) {
    LOGGED_AS(cudaStreamCopyAttributes, cudaStreamCopyAttributes_ptsz, stream, source);
    return cudaStreamCopyAttributes(per_thread(stream), per_thread(source));
}
