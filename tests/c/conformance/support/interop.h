// NVIDIA's interop headers need OpenGL's, EGL's and VDPAU's, so the few types and functions that
// the cases use are declared here. The ABI harness checks the real prototypes.
#pragma once

#include <cuda_runtime_api.h>

struct EglPlane {
    unsigned width, height, depth, pitch, channels;
    cudaChannelFormatDesc format;
    unsigned reserved[4];
};

struct EglFrame {
    union {
        cudaArray_t arrays[3];
        cudaPitchedPtr pitched[3];
    };
    EglPlane planes[3];
    unsigned plane_count, is_pitched, colour_format;
};

extern "C" {
cudaError_t cudaGLGetDevices(unsigned *, int *, unsigned, int);
cudaError_t cudaGLSetGLDevice(int);
cudaError_t cudaGLRegisterBufferObject(unsigned);
cudaError_t cudaGLUnregisterBufferObject(unsigned);
cudaError_t cudaGLSetBufferObjectMapFlags(unsigned, unsigned);
cudaError_t cudaGLMapBufferObject(void **, unsigned);
cudaError_t cudaGLMapBufferObjectAsync(void **, unsigned, cudaStream_t);
cudaError_t cudaGLUnmapBufferObject(unsigned);
cudaError_t cudaGLUnmapBufferObjectAsync(unsigned, cudaStream_t);
cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *, unsigned, unsigned);
cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *, unsigned, unsigned, unsigned);
cudaError_t cudaGraphicsEGLRegisterImage(cudaGraphicsResource_t *, void *, unsigned);
cudaError_t cudaGraphicsResourceGetMappedEglFrame(EglFrame *, cudaGraphicsResource_t, unsigned,
                                                  unsigned);
cudaError_t cudaEventCreateFromEGLSync(cudaEvent_t *, void *, unsigned);
cudaError_t cudaEGLStreamConsumerConnect(void **, void *);
cudaError_t cudaEGLStreamConsumerConnectWithFlags(void **, void *, unsigned);
cudaError_t cudaEGLStreamConsumerDisconnect(void **);
cudaError_t cudaEGLStreamConsumerAcquireFrame(void **, cudaGraphicsResource_t *, cudaStream_t *,
                                              unsigned);
cudaError_t cudaEGLStreamConsumerReleaseFrame(void **, cudaGraphicsResource_t, cudaStream_t *);
cudaError_t cudaEGLStreamProducerConnect(void **, void *, int, int);
cudaError_t cudaEGLStreamProducerDisconnect(void **);
cudaError_t cudaEGLStreamProducerPresentFrame(void **, EglFrame, cudaStream_t *);
cudaError_t cudaEGLStreamProducerReturnFrame(void **, EglFrame *, cudaStream_t *);
}
