/* EGL images, streams and fences. */
#include "api/entry.h"
#include "convert/egl_frame.h"

cudaError_t cudaGraphicsEGLRegisterImage(struct cudaGraphicsResource **resource, void *image,
                                         unsigned int flags) {
    LOGGED(cudaGraphicsEGLRegisterImage, resource, image, flags);
    CHECK(enter_context());
    return finish(driver.cuGraphicsEGLRegisterImage_v7000(resource, image, flags));
}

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
    /* Desktop drivers of any age lack it, and the vendor's runtime leaves the last error alone. */
    return status == cudaErrorCallRequiresNewerDriver ? cudaErrorNotSupported : finish(status);
}

cudaError_t cudaEGLStreamConsumerConnect(cudaEglStreamConnection *connection, void *egl_stream) {
    LOGGED(cudaEGLStreamConsumerConnect, connection, egl_stream);
    CHECK(enter_context());
    return finish(driver.cuEGLStreamConsumerConnect_v7000(connection, egl_stream));
}

cudaError_t cudaEGLStreamConsumerConnectWithFlags(cudaEglStreamConnection *connection,
                                                  void *egl_stream, unsigned int flags) {
    LOGGED(cudaEGLStreamConsumerConnectWithFlags, connection, egl_stream, flags);
    CHECK(enter_context());
    return finish(driver.cuEGLStreamConsumerConnectWithFlags_v8000(connection, egl_stream, flags));
}

cudaError_t cudaEGLStreamConsumerDisconnect(cudaEglStreamConnection *connection) {
    LOGGED(cudaEGLStreamConsumerDisconnect, connection);
    CHECK(enter_context());
    return finish(driver.cuEGLStreamConsumerDisconnect_v7000(connection));
}

cudaError_t cudaEGLStreamConsumerAcquireFrame(cudaEglStreamConnection *connection,
                                              cudaGraphicsResource_t *resource,
                                              cudaStream_t *stream, unsigned int timeout) {
    LOGGED(cudaEGLStreamConsumerAcquireFrame, connection, resource, stream, timeout);
    CHECK(enter_context());
    return finish(
        driver.cuEGLStreamConsumerAcquireFrame_v7000(connection, resource, stream, timeout));
}

cudaError_t cudaEGLStreamConsumerReleaseFrame(cudaEglStreamConnection *connection,
                                              cudaGraphicsResource_t resource,
                                              cudaStream_t *stream) {
    LOGGED(cudaEGLStreamConsumerReleaseFrame, connection, resource, stream);
    CHECK(enter_context());
    return finish(driver.cuEGLStreamConsumerReleaseFrame_v7000(connection, resource, stream));
}

cudaError_t cudaEGLStreamProducerConnect(cudaEglStreamConnection *connection, void *egl_stream,
                                         int width, int height) {
    LOGGED(cudaEGLStreamProducerConnect, connection, egl_stream, width, height);
    CHECK(enter_context());
    return finish(driver.cuEGLStreamProducerConnect_v7000(connection, egl_stream, width, height));
}

cudaError_t cudaEGLStreamProducerDisconnect(cudaEglStreamConnection *connection) {
    LOGGED(cudaEGLStreamProducerDisconnect, connection);
    CHECK(enter_context());
    return finish(driver.cuEGLStreamProducerDisconnect_v7000(connection));
}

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
