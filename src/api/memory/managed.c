/* Advice about managed memory, and moving it ahead of use. */
#include "api/entry.h"

static CUmemLocation to_driver_location(struct cudaMemLocation location) {
    return (CUmemLocation){.type = (CUmemLocationType)location.type, .id = location.id};
}

cudaError_t cudaMemAdvise(const void *memory, size_t size, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location) {
    LOGGED(cudaMemAdvise, memory, size, advice, location);
    CHECK(enter_context());
    return finish(driver.cuMemAdvise((CUdeviceptr)memory, size, (CUmem_advise)advice,
                                     to_driver_location(location)));
}

cudaError_t cudaMemPrefetchAsync(const void *memory, size_t size, struct cudaMemLocation location,
                                 unsigned int flags, cudaStream_t stream) {
    LOGGED(cudaMemPrefetchAsync, memory, size, location, flags, stream);
    CHECK(enter_context());
    return finish(driver.cuMemPrefetchAsync((CUdeviceptr)memory, size, to_driver_location(location),
                                            flags, stream));
}
PTSZ_TWIN(cudaMemPrefetchAsync,
          (const void *memory, size_t size, struct cudaMemLocation location, unsigned int flags,
           cudaStream_t stream),
          (memory, size, location, flags, stream))

cudaError_t cudaMemPrefetchBatchAsync(void **ranges, size_t *sizes, size_t count,
                                      struct cudaMemLocation *locations, size_t *location_starts,
                                      size_t location_count, unsigned long long flags,
                                      cudaStream_t stream) {
    LOGGED(cudaMemPrefetchBatchAsync, ranges, sizes, count, locations, location_starts,
           location_count, flags, stream);
    CHECK(enter_context());
    return finish(driver.cuMemPrefetchBatchAsync((CUdeviceptr *)ranges, sizes, count,
                                                 (CUmemLocation *)locations, location_starts,
                                                 location_count, flags, stream));
}
PTSZ_TWIN(cudaMemPrefetchBatchAsync,
          (void **ranges, size_t *sizes, size_t count, struct cudaMemLocation *locations,
           size_t *location_starts, size_t location_count, unsigned long long flags,
           cudaStream_t stream),
          (ranges, sizes, count, locations, location_starts, location_count, flags, stream))

cudaError_t cudaMemDiscardBatchAsync(void **ranges, size_t *sizes, size_t count,
                                     unsigned long long flags, cudaStream_t stream) {
    LOGGED(cudaMemDiscardBatchAsync, ranges, sizes, count, flags, stream);
    CHECK(enter_context());
    return finish(
        driver.cuMemDiscardBatchAsync((CUdeviceptr *)ranges, sizes, count, flags, stream));
}
PTSZ_TWIN(cudaMemDiscardBatchAsync,
          (void **ranges, size_t *sizes, size_t count, unsigned long long flags,
           cudaStream_t stream),
          (ranges, sizes, count, flags, stream))

cudaError_t cudaMemDiscardAndPrefetchBatchAsync(void **ranges, size_t *sizes, size_t count,
                                                struct cudaMemLocation *locations,
                                                size_t *location_starts, size_t location_count,
                                                unsigned long long flags, cudaStream_t stream) {
    LOGGED(cudaMemDiscardAndPrefetchBatchAsync, ranges, sizes, count, locations, location_starts,
           location_count, flags, stream);
    CHECK(enter_context());
    return finish(driver.cuMemDiscardAndPrefetchBatchAsync(
        (CUdeviceptr *)ranges, sizes, count, (CUmemLocation *)locations, location_starts,
        location_count, flags, stream));
}
PTSZ_TWIN(cudaMemDiscardAndPrefetchBatchAsync,
          (void **ranges, size_t *sizes, size_t count, struct cudaMemLocation *locations,
           size_t *location_starts, size_t location_count, unsigned long long flags,
           cudaStream_t stream),
          (ranges, sizes, count, locations, location_starts, location_count, flags, stream))

cudaError_t cudaMemRangeGetAttribute(void *value, size_t value_size,
                                     enum cudaMemRangeAttribute attribute, const void *memory,
                                     size_t size) {
    LOGGED(cudaMemRangeGetAttribute, value, value_size, attribute, memory, size);
    CHECK(runtime_init());
    return finish(driver.cuMemRangeGetAttribute(value, value_size, (CUmem_range_attribute)attribute,
                                                (CUdeviceptr)memory, size));
}

cudaError_t cudaMemRangeGetAttributes(void **values, size_t *value_sizes,
                                      enum cudaMemRangeAttribute *attributes, size_t count,
                                      const void *memory, size_t size) {
    LOGGED(cudaMemRangeGetAttributes, values, value_sizes, attributes, count, memory, size);
    CHECK(runtime_init());
    return finish(driver.cuMemRangeGetAttributes(values, value_sizes,
                                                 (CUmem_range_attribute *)attributes, count,
                                                 (CUdeviceptr)memory, size));
}

cudaError_t cudaMemGetLocationInfo(void *memory, size_t size, size_t summary_granularity,
                                   size_t sampling_granularity, struct cudaMemLocation *locations) {
    LOGGED(cudaMemGetLocationInfo, memory, size, summary_granularity, sampling_granularity,
           locations);
    CHECK(enter_context());
    return finish(driver.cuMemGetLocationInfo_v13040(memory, size, summary_granularity,
                                                     sampling_granularity, locations));
}
