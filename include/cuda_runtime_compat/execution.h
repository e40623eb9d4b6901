/* Execution contexts and the device resources behind them. */
#ifndef CUDA_RUNTIME_COMPAT_EXECUTION_H
#define CUDA_RUNTIME_COMPAT_EXECUTION_H

#include "base.h"
#include "error.h"

enum cudaDevSmResourceGroup_flags {
    cudaDevSmResourceGroupDefault = 0,
    cudaDevSmResourceGroupBackfill = 1 << 0,
    cudaDevSmResourceGroupLocalityDomainId = 1 << 1,
    cudaDevSmResourceGroupLocalityDomainSupplementalSms = 1 << 2,
};

enum cudaDevSmResourceSplitByCount_flags {
    cudaDevSmResourceSplitIgnoreSmCoscheduling = 1,
    cudaDevSmResourceSplitMaxPotentialClusterSize = 2,
};

enum cudaDevResourceType {
    cudaDevResourceTypeInvalid = 0,
    cudaDevResourceTypeSm = 1,
    cudaDevResourceTypeWorkqueueConfig = 1000,
    cudaDevResourceTypeWorkqueue = 10000,
};

struct cudaDevSmResource {
    unsigned int smCount;
    unsigned int minSmPartitionSize;
    unsigned int smCoscheduledAlignment;
    unsigned int flags;
    unsigned int localityDomainId;
};

enum cudaDevWorkqueueConfigScope {
    cudaDevWorkqueueConfigScopeDeviceCtx = 0,
    cudaDevWorkqueueConfigScopeGreenCtxBalanced = 1,
};

struct cudaDevWorkqueueConfigResource {
    int device;
    unsigned int wqConcurrencyLimit;
    enum cudaDevWorkqueueConfigScope sharingScope;
};

struct cudaDevWorkqueueResource {
    unsigned char reserved[40];
};

typedef struct cudaDevSmResourceGroupParams_st {
    unsigned int smCount;
    unsigned int coscheduledSmCount;
    unsigned int preferredCoscheduledSmCount;
    unsigned int flags;
    unsigned int localityDomainId;
    unsigned int reserved[11];
} cudaDevSmResourceGroupParams;

typedef struct cudaDevResource_st {
    enum cudaDevResourceType type;
    unsigned char _internal_padding[92];
    __extension__ union {
        struct cudaDevSmResource sm;
        struct cudaDevWorkqueueConfigResource wqConfig;
        struct cudaDevWorkqueueResource wq;
        unsigned char _oversize[40];
    };
    struct cudaDevResource_st *nextResource;
} cudaDevResource;

CUDA_COMPAT_BEGIN

#if CUDART_VERSION >= 13000
cudaError_t cudaDeviceGetExecutionCtx(cudaExecutionContext_t *execution, int device);
cudaError_t cudaGreenCtxCreate(cudaExecutionContext_t *execution, cudaDevResourceDesc_t resources,
                               int device, unsigned int flags);
cudaError_t cudaExecutionCtxDestroy(cudaExecutionContext_t execution);
cudaError_t cudaExecutionCtxGetDevice(int *device, cudaExecutionContext_t execution);
cudaError_t cudaExecutionCtxGetId(cudaExecutionContext_t execution, unsigned long long *id);
cudaError_t cudaExecutionCtxSynchronize(cudaExecutionContext_t execution);
cudaError_t cudaExecutionCtxRecordEvent(cudaExecutionContext_t execution, cudaEvent_t event);
cudaError_t cudaExecutionCtxWaitEvent(cudaExecutionContext_t execution, cudaEvent_t event);
cudaError_t cudaExecutionCtxStreamCreate(cudaStream_t *stream, cudaExecutionContext_t execution,
                                         unsigned int flags, int priority);
cudaError_t cudaExecutionCtxGetDevResource(cudaExecutionContext_t execution,
                                           cudaDevResource *resource,
                                           enum cudaDevResourceType type);
cudaError_t cudaDeviceGetDevResource(int device, cudaDevResource *resource,
                                     enum cudaDevResourceType type);
cudaError_t cudaStreamGetDevResource(cudaStream_t stream, cudaDevResource *resource,
                                     enum cudaDevResourceType type);
cudaError_t cudaDevSmResourceSplitByCount(cudaDevResource *groups, unsigned int *count,
                                          const cudaDevResource *whole, cudaDevResource *remainder,
                                          unsigned int flags, unsigned int least_size);
cudaError_t cudaDevSmResourceSplit(cudaDevResource *groups, unsigned int count,
                                   const cudaDevResource *whole, cudaDevResource *remainder,
                                   unsigned int flags, cudaDevSmResourceGroupParams *shapes);
cudaError_t cudaDevResourceGenerateDesc(cudaDevResourceDesc_t *description,
                                        cudaDevResource *resources, unsigned int count);
#endif

CUDA_COMPAT_END

#endif
