/* Advice about managed memory, and prefetching it. */
#include "runtime/api/forward.h"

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

DEFINE_WITH_PTSZ(cudaMemPrefetchAsync, cudaMemPrefetchAsync_ptsz, (const void *, memory),
                 (size_t, size), (struct cudaMemLocation, location), (unsigned int, flags),
                 (cudaStream_t, stream)) {
    CHECK(enter_context());
    return finish(driver.cuMemPrefetchAsync((CUdeviceptr)memory, size, to_driver_location(location),
                                            flags, stream));
}

FORWARD_WITH_PTSZ(cudaMemPrefetchBatchAsync, cudaMemPrefetchBatchAsync_ptsz, NEEDS_CONTEXT,
                  cuMemPrefetchBatchAsync, (void **, ranges, CUdeviceptr *), (size_t *, sizes),
                  (size_t, count), (struct cudaMemLocation *, locations, CUmemLocation *),
                  (size_t *, location_starts), (size_t, location_count),
                  (unsigned long long, flags), (cudaStream_t, stream))

FORWARD_WITH_PTSZ(cudaMemDiscardBatchAsync, cudaMemDiscardBatchAsync_ptsz, NEEDS_CONTEXT,
                  cuMemDiscardBatchAsync, (void **, ranges, CUdeviceptr *), (size_t *, sizes),
                  (size_t, count), (unsigned long long, flags), (cudaStream_t, stream))

FORWARD_WITH_PTSZ(cudaMemDiscardAndPrefetchBatchAsync, cudaMemDiscardAndPrefetchBatchAsync_ptsz,
                  NEEDS_CONTEXT, cuMemDiscardAndPrefetchBatchAsync,
                  (void **, ranges, CUdeviceptr *), (size_t *, sizes), (size_t, count),
                  (struct cudaMemLocation *, locations, CUmemLocation *),
                  (size_t *, location_starts), (size_t, location_count),
                  (unsigned long long, flags), (cudaStream_t, stream))

FORWARD(cudaMemRangeGetAttribute, NEEDS_DRIVER, cuMemRangeGetAttribute, (void *, value),
        (size_t, value_size), (enum cudaMemRangeAttribute, attribute, CUmem_range_attribute),
        (const void *, memory, CUdeviceptr), (size_t, size))

FORWARD(cudaMemRangeGetAttributes, NEEDS_DRIVER, cuMemRangeGetAttributes, (void **, values),
        (size_t *, value_sizes),
        (enum cudaMemRangeAttribute *, attributes, CUmem_range_attribute *), (size_t, count),
        (const void *, memory, CUdeviceptr), (size_t, size))

FORWARD(cudaMemGetLocationInfo, NEEDS_CONTEXT, cuMemGetLocationInfo_v13040, (void *, memory),
        (size_t, size), (size_t, summary_granularity), (size_t, sampling_granularity),
        (struct cudaMemLocation *, locations))
