// Lets the cases that both majors share compile for CUDA 12, where the forms of 13 have other
// names. The forms that only 12 has are called by the other files in this folder.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "../../../../compat/cuda12/names_of_13.h"

#undef cuCtxCreate
#define cuCtxCreate cuCtxCreate_v4

inline cudaError_t copy_batch_as_13(void *const *to, const void *const *from, const size_t *sizes,
                                    size_t count, cudaMemcpyAttributes *attributes, size_t *starts,
                                    size_t attribute_count, cudaStream_t stream) {
    size_t failed = 0;
    return cudaMemcpyBatchAsync(const_cast<void **>(to), const_cast<void **>(from),
                                const_cast<size_t *>(sizes), count, attributes, starts,
                                attribute_count, &failed, stream);
}

inline cudaError_t copy_3d_batch_as_13(size_t count, cudaMemcpy3DBatchOp *copies,
                                       unsigned long long flags, cudaStream_t stream) {
    size_t failed = 0;
    return cudaMemcpy3DBatchAsync(count, copies, &failed, flags, stream);
}

#undef cudaMemcpyBatchAsync
#undef cudaMemcpy3DBatchAsync
#define cudaMemcpyBatchAsync copy_batch_as_13
#define cudaMemcpy3DBatchAsync copy_3d_batch_as_13
