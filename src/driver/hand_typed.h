/* Driver functions that cudaTypedefs.h of 13.0 cannot type: later ones, and those whose headers
   need the profiler's, OpenGL's, EGL's or VDPAU's. They are typed with the runtime's types of the
   same layout, so the library is the same whichever 13.x headers build it. */
#ifndef DRIVER_HAND_TYPED_H
#define DRIVER_HAND_TYPED_H

#include "cuda_runtime_compat.h"

#include <cuda.h>

/* The layout of CUeglFrame. */
typedef struct {
    void *planes[3];
    unsigned width, height, depth, pitch, plane_count, channels;
    cudaEglFrameType type;
    cudaEglColorFormat colour_format;
    CUarray_format format;
} DriverEglFrame;

typedef CUresult RecaptureCallback(void *, CUgraphNode, const CUgraphNodeParams *,
                                   const CUgraphNodeParams *, int);
/* For code that defines the driver's function, and so must match a header that declares it. */
#if CUDA_VERSION < 13030
typedef RecaptureCallback *CUgraphRecaptureCallback;
#endif

/* Each becomes the field name_vVERSION. */
/* clang-format off */
#define DRIVER_HAND_TYPED_FUNCTIONS(X) \
    X(cuCtxSynchronize, 13000, CUcontext) \
    X(cuDevSmResourceSplit, 13010, cudaDevResource *, unsigned, const cudaDevResource *, \
      cudaDevResource *, unsigned, cudaDevSmResourceGroupParams *) \
    X(cuGraphExecGetId, 13010, CUgraphExec, unsigned *) \
    X(cuGraphGetId, 13010, CUgraph, unsigned *) \
    X(cuGraphNodeGetContainingGraph, 13010, CUgraphNode, CUgraph *) \
    X(cuGraphNodeGetLocalId, 13010, CUgraphNode, unsigned *) \
    X(cuGraphNodeGetToolsId, 13010, CUgraphNode, unsigned long long *) \
    X(cuLaunchHostFunc, 13010, CUstream, CUhostFn, void *, unsigned) \
    X(cuGraphNodeGetParams, 13020, CUgraphNode, CUgraphNodeParams *) \
    X(cuKernelGetParamCount, 13020, CUkernel, size_t *) \
    X(cuMemcpy3DWithAttributesAsync, 13020, struct cudaMemcpy3DBatchOp *, unsigned long long, \
      CUstream) \
    X(cuMemcpyWithAttributesAsync, 13020, void *, const void *, size_t, \
      struct cudaMemcpyAttributes *, CUstream) \
    X(cuStreamBeginRecaptureToGraph, 13030, CUstream, enum cudaStreamCaptureMode, CUgraph, \
      RecaptureCallback *, void *) \
    X(cuGraphAddNode, 13040, CUgraphNode *, CUgraph, const CUgraphNode *, \
      const CUgraphEdgeData *, size_t, CUgraphNodeParams *) \
    X(cuGraphNodeSetParams, 13040, CUgraphNode, CUgraphNodeParams *) \
    X(cuMemGetLocationInfo, 13040, void *, size_t, size_t, size_t, struct cudaMemLocation *) \
    \
    X(cuProfilerStart, 4000, void) \
    X(cuProfilerStop, 4000, void) \
    \
    X(cuGLGetDevices, 6050, unsigned *, int *, unsigned, enum cudaGLDeviceList) \
    X(cuGLMapBufferObject, 3020, void **, size_t *, unsigned) \
    X(cuGLMapBufferObjectAsync, 3020, void **, size_t *, unsigned, CUstream) \
    X(cuGLRegisterBufferObject, 2000, unsigned) \
    X(cuGLSetBufferObjectMapFlags, 2030, unsigned, unsigned) \
    X(cuGLUnmapBufferObject, 2000, unsigned) \
    X(cuGLUnmapBufferObjectAsync, 2030, unsigned, CUstream) \
    X(cuGLUnregisterBufferObject, 2000, unsigned) \
    X(cuGraphicsGLRegisterBuffer, 3000, cudaGraphicsResource_t *, unsigned, unsigned) \
    X(cuGraphicsGLRegisterImage, 3000, cudaGraphicsResource_t *, unsigned, unsigned, unsigned) \
    \
    X(cuEGLStreamConsumerAcquireFrame, 7000, cudaEglStreamConnection *, \
      cudaGraphicsResource_t *, CUstream *, unsigned) \
    X(cuEGLStreamConsumerConnect, 7000, cudaEglStreamConnection *, void *) \
    X(cuEGLStreamConsumerConnectWithFlags, 8000, cudaEglStreamConnection *, void *, unsigned) \
    X(cuEGLStreamConsumerDisconnect, 7000, cudaEglStreamConnection *) \
    X(cuEGLStreamConsumerReleaseFrame, 7000, cudaEglStreamConnection *, cudaGraphicsResource_t, \
      CUstream *) \
    X(cuEGLStreamProducerConnect, 7000, cudaEglStreamConnection *, void *, int, int) \
    X(cuEGLStreamProducerDisconnect, 7000, cudaEglStreamConnection *) \
    X(cuEGLStreamProducerPresentFrame, 7000, cudaEglStreamConnection *, DriverEglFrame, \
      CUstream *) \
    X(cuEGLStreamProducerReturnFrame, 7000, cudaEglStreamConnection *, DriverEglFrame *, \
      CUstream *) \
    X(cuEventCreateFromEGLSync, 9000, CUevent *, void *, unsigned) \
    X(cuGraphicsEGLRegisterImage, 7000, cudaGraphicsResource_t *, void *, unsigned) \
    X(cuGraphicsResourceGetMappedEglFrame, 7000, DriverEglFrame *, cudaGraphicsResource_t, \
      unsigned, unsigned) \
    \
    X(cuGraphicsVDPAURegisterOutputSurface, 3010, cudaGraphicsResource_t *, unsigned, unsigned) \
    X(cuGraphicsVDPAURegisterVideoSurface, 3010, cudaGraphicsResource_t *, unsigned, unsigned) \
    X(cuVDPAUCtxCreate, 3020, CUcontext *, unsigned, int, unsigned, cudaVdpGetProcAddress *) \
    X(cuVDPAUGetDevice, 3010, int *, unsigned, cudaVdpGetProcAddress *)
/* clang-format on */

#endif
