/* The recorder's own calls to the driver, which are not recorded. */
#ifndef RECORDER_BEHIND_H
#define RECORDER_BEHIND_H

#include "front/front.h"

/* clang-format off */
#define EVERY_QUERY(X) \
    X(cuCtxGetCurrent) X(cuCtxGetDevice) X(cuCtxGetId) X(cuCtxPopCurrent) X(cuCtxPushCurrent) \
    X(cuCtxFromGreenCtx) X(cuEventCreate) X(cuEventQuery) X(cuEventRecord) \
    X(cuDeviceCanAccessPeer) X(cuDeviceGetCount) X(cuDevicePrimaryCtxGetState) \
    X(cuDeviceGetAttribute) X(cuDeviceGetName) X(cuDriverGetVersion) X(cuFuncGetName) \
    X(cuGetErrorName) X(cuGraphChildGraphNodeGetGraph) X(cuGraphGetNodes) \
    X(cuGraphKernelNodeGetParams) X(cuGraphNodeGetType) X(cuKernelGetName) X(cuMemGetInfo) \
    X(cuMemHostGetDevicePointer) X(cuMemHostRegister) X(cuPointerGetAttributes) X(cuStreamGetCtx) \
    X(cuStreamGetId) X(cuStreamIsCapturing) X(cuStreamWriteValue32) \
    X(cuThreadExchangeStreamCaptureMode)
/* clang-format on */

#define QUERY_FIELD(name) __typeof__(name) *(name);
/* A function that the driver lacks fails. */
extern INTERNAL struct Behind {
    EVERY_QUERY(QUERY_FIELD)
} behind;
void find_queries(void);

/* Also true if that cannot be told. */
bool is_capturing(CUstream stream);

#endif
