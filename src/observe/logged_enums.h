/* The enums whose values the log names. The build takes the names from the API header. */
#ifndef OBSERVE_LOGGED_ENUMS_H
#define OBSERVE_LOGGED_ENUMS_H

/* clang-format off */
#define EVERY_LOGGED_ENUM(X, value) \
    X(cudaMemcpyKind, value) \
    X(cudaLimit, value) \
    X(cudaStreamCaptureMode, value) \
    X(cudaMemAllocationType, value) \
    X(cudaFuncCache, value) \
    X(cudaSharedMemConfig, value) \
    X(cudaMemoryAdvise, value) \
    X(cudaMemPoolAttr, value) \
    X(cudaMemAllocationHandleType, value) \
    X(cudaGraphMemAttributeType, value) \
    X(cudaFuncAttribute, value) \
    X(cudaMemRangeAttribute, value) \
    X(cudaFlushGPUDirectRDMAWritesTarget, value) \
    X(cudaFlushGPUDirectRDMAWritesScope, value) \
    X(cudaDeviceP2PAttr, value) \
    X(cudaDeviceAttr, value)
/* clang-format on */

#endif
