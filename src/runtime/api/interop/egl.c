/* EGL images, streams and fences. */
#include "runtime/api/forward.h"
#include "runtime/convert/egl_frame.h"

FORWARD(cudaGraphicsEGLRegisterImage, NEEDS_CONTEXT, cuGraphicsEGLRegisterImage_v7000,
        (struct cudaGraphicsResource **, resource), (void *, image), (unsigned int, flags))

cudaError_t cudaGraphicsResourceGetMappedEglFrame(cudaEglFrame *frame,
                                                  cudaGraphicsResource_t resource,
                                                  unsigned int index, unsigned int level) {
    LOGGED(cudaGraphicsResourceGetMappedEglFrame, frame, resource, index, level);
    DriverEglFrame found = {0};
    CHECK(enter_context());
    CHECK(frame ? cudaSuccess : cudaErrorInvalidResourceHandle);
    CHECK(driver.cuGraphicsResourceGetMappedEglFrame_v7000(&found, resource, index, level));
    return finish(from_driver_frame(&found, frame));
}

cudaError_t cudaEventCreateFromEGLSync(cudaEvent_t *event, void *fence, unsigned int flags) {
    LOGGED(cudaEventCreateFromEGLSync, event, fence, flags);
    CHECK(enter_context());
    const Status status = driver.cuEventCreateFromEGLSync_v9000(event, fence, flags);
    /* No desktop driver has this function, and NVIDIA's runtime does not set the last error for
       it. */
    return status == cudaErrorCallRequiresNewerDriver ? cudaErrorNotSupported : finish(status);
}

FORWARD(cudaEGLStreamConsumerConnect, NEEDS_CONTEXT, cuEGLStreamConsumerConnect_v7000,
        (cudaEglStreamConnection *, connection), (void *, egl_stream))

FORWARD(cudaEGLStreamConsumerConnectWithFlags, NEEDS_CONTEXT,
        cuEGLStreamConsumerConnectWithFlags_v8000, (cudaEglStreamConnection *, connection),
        (void *, egl_stream), (unsigned int, flags))

FORWARD(cudaEGLStreamConsumerDisconnect, NEEDS_CONTEXT, cuEGLStreamConsumerDisconnect_v7000,
        (cudaEglStreamConnection *, connection))

FORWARD(cudaEGLStreamConsumerAcquireFrame, NEEDS_CONTEXT, cuEGLStreamConsumerAcquireFrame_v7000,
        (cudaEglStreamConnection *, connection), (cudaGraphicsResource_t *, resource),
        (cudaStream_t *, stream), (unsigned int, timeout))

FORWARD(cudaEGLStreamConsumerReleaseFrame, NEEDS_CONTEXT, cuEGLStreamConsumerReleaseFrame_v7000,
        (cudaEglStreamConnection *, connection), (cudaGraphicsResource_t, resource),
        (cudaStream_t *, stream))

FORWARD(cudaEGLStreamProducerConnect, NEEDS_CONTEXT, cuEGLStreamProducerConnect_v7000,
        (cudaEglStreamConnection *, connection), (void *, egl_stream), (int, width), (int, height))

FORWARD(cudaEGLStreamProducerDisconnect, NEEDS_CONTEXT, cuEGLStreamProducerDisconnect_v7000,
        (cudaEglStreamConnection *, connection))

cudaError_t cudaEGLStreamProducerPresentFrame(cudaEglStreamConnection *connection,
                                              cudaEglFrame frame, cudaStream_t *stream) {
    LOGGED(cudaEGLStreamProducerPresentFrame, connection, frame, stream);
    DriverEglFrame translated;
    CHECK(enter_context());
    CHECK(to_driver_frame(&frame, &translated));
    return finish(driver.cuEGLStreamProducerPresentFrame_v7000(connection, translated, stream));
}

cudaError_t cudaEGLStreamProducerReturnFrame(cudaEglStreamConnection *connection,
                                             cudaEglFrame *frame, cudaStream_t *stream) {
    LOGGED(cudaEGLStreamProducerReturnFrame, connection, frame, stream);
    DriverEglFrame found = {0};
    CHECK(enter_context());
    CHECK(frame ? cudaSuccess : cudaErrorInvalidResourceHandle);
    CHECK(driver.cuEGLStreamProducerReturnFrame_v7000(connection, &found, stream));
    return finish(from_driver_frame(&found, frame));
}
