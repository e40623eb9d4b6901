// Overloads that take typed pointers instead of void pointers.
#ifndef CUDART_LITE_SHIM_MEMORY_OVERLOADS_H
#define CUDART_LITE_SHIM_MEMORY_OVERLOADS_H

#include <cuda_runtime_compat.h>

template <class T> cudaError_t cudaMalloc(T **memory, size_t size) {
    return cudaMalloc((void **)memory, size);
}

template <class T>
cudaError_t cudaMallocPitch(T **memory, size_t *pitch, size_t width, size_t height) {
    return cudaMallocPitch((void **)memory, pitch, width, height);
}

template <class T>
cudaError_t cudaMallocManaged(T **memory, size_t size, unsigned flags = cudaMemAttachGlobal) {
    return cudaMallocManaged((void **)memory, size, flags);
}

template <class T> cudaError_t cudaHostAlloc(T **memory, size_t size, unsigned flags) {
    return cudaHostAlloc((void **)memory, size, flags);
}

template <class T> cudaError_t cudaMallocHost(T **memory, size_t size, unsigned flags = 0) {
    return cudaHostAlloc((void **)memory, size, flags);
}

template <class T> cudaError_t cudaHostGetDevicePointer(T **memory, void *host, unsigned flags) {
    return cudaHostGetDevicePointer((void **)memory, host, flags);
}

template <class T> cudaError_t cudaMallocAsync(T **memory, size_t size, cudaStream_t stream) {
    return cudaMallocAsync((void **)memory, size, stream);
}

template <class T>
cudaError_t cudaMallocAsync(T **memory, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
    return cudaMallocFromPoolAsync((void **)memory, size, pool, stream);
}

template <class T>
cudaError_t cudaMallocFromPoolAsync(T **memory, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
    return cudaMallocFromPoolAsync((void **)memory, size, pool, stream);
}

template <class T>
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T *memory, size_t size = 0,
                                     unsigned flags = cudaMemAttachSingle) {
    return cudaStreamAttachMemAsync(stream, (void *)memory, size, flags);
}

#if CUDART_VERSION >= 13000

template <class T>
cudaError_t cudaMemPrefetchBatchAsync(T **memory, size_t *sizes, size_t count,
                                      cudaMemLocation *locations, size_t *starts,
                                      size_t location_count, unsigned long long flags,
                                      cudaStream_t stream) {
    return cudaMemPrefetchBatchAsync((void **)memory, sizes, count, locations, starts,
                                     location_count, flags, stream);
}

template <class T>
cudaError_t cudaMemPrefetchBatchAsync(T **memory, size_t *sizes, size_t count,
                                      cudaMemLocation location, unsigned long long flags,
                                      cudaStream_t stream) {
    size_t start = 0;
    return cudaMemPrefetchBatchAsync((void **)memory, sizes, count, &location, &start, 1, flags,
                                     stream);
}

template <class T>
cudaError_t cudaMemDiscardAndPrefetchBatchAsync(T **memory, size_t *sizes, size_t count,
                                                cudaMemLocation *locations, size_t *starts,
                                                size_t location_count, unsigned long long flags,
                                                cudaStream_t stream) {
    return cudaMemDiscardAndPrefetchBatchAsync((void **)memory, sizes, count, locations, starts,
                                               location_count, flags, stream);
}

template <class T>
cudaError_t cudaMemDiscardAndPrefetchBatchAsync(T **memory, size_t *sizes, size_t count,
                                                cudaMemLocation location, unsigned long long flags,
                                                cudaStream_t stream) {
    size_t start = 0;
    return cudaMemDiscardAndPrefetchBatchAsync((void **)memory, sizes, count, &location, &start, 1,
                                               flags, stream);
}

template <class T, class U>
cudaError_t cudaMemcpyBatchAsync(T *const *to, U *const *from, const size_t *sizes, size_t count,
                                 cudaMemcpyAttributes *attributes, size_t *starts,
                                 size_t attribute_count, cudaStream_t stream) {
    return cudaMemcpyBatchAsync((void *const *)to, (const void *const *)from, sizes, count,
                                attributes, starts, attribute_count, stream);
}

template <class T, class U>
cudaError_t cudaMemcpyBatchAsync(T *const *to, U *const *from, const size_t *sizes, size_t count,
                                 cudaMemcpyAttributes attributes, cudaStream_t stream) {
    size_t start = 0;
    return cudaMemcpyBatchAsync((void *const *)to, (const void *const *)from, sizes, count,
                                &attributes, &start, 1, stream);
}

template <class T, class U>
cudaError_t cudaMemcpyAsync(T to, U from, size_t size, cudaMemcpyAttributes *attributes,
                            cudaStream_t stream) {
    return cudaMemcpyWithAttributesAsync((void *)to, (const void *)from, size, attributes, stream);
}

#else

template <class T>
cudaError_t cudaMemAdvise(T *memory, size_t size, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
    return cudaMemAdvise_v2(memory, size, advice, location);
}

template <class T>
cudaError_t cudaMemPrefetchAsync(T *memory, size_t size, cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream = 0) {
    return cudaMemPrefetchAsync_v2(memory, size, location, flags, stream);
}

template <class T, class U>
cudaError_t cudaMemcpyBatchAsync(T **to, U **from, size_t *sizes, size_t count,
                                 cudaMemcpyAttributes *attributes, size_t *starts,
                                 size_t attribute_count, size_t *failed, cudaStream_t stream) {
    return cudaMemcpyBatchAsync((void **)to, (void **)from, sizes, count, attributes, starts,
                                attribute_count, failed, stream);
}

template <class T, class U>
cudaError_t cudaMemcpyBatchAsync(T **to, U **from, size_t *sizes, size_t count,
                                 cudaMemcpyAttributes attributes, size_t *failed,
                                 cudaStream_t stream) {
    size_t start = 0;
    return cudaMemcpyBatchAsync((void **)to, (void **)from, sizes, count, &attributes, &start, 1,
                                failed, stream);
}

#endif

#endif
