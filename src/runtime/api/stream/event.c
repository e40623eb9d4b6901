#include "runtime/api/forward.h"

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags) {
    LOGGED(cudaEventCreateWithFlags, event, flags);
    CHECK(enter_context());
    REQUIRE((flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)) ==
            0);
    return finish(driver.cuEventCreate(event, flags));
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    LOGGED(cudaEventCreate, event);
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

FORWARD(cudaEventDestroy, NEEDS_CONTEXT, cuEventDestroy, (cudaEvent_t, event))

FORWARD_WITH_PTSZ(cudaEventRecord, cudaEventRecord_ptsz, NEEDS_CONTEXT, cuEventRecord,
                  (cudaEvent_t, event), (cudaStream_t, stream))

FORWARD_WITH_PTSZ(cudaEventRecordWithFlags, cudaEventRecordWithFlags_ptsz, NEEDS_CONTEXT,
                  cuEventRecordWithFlags, (cudaEvent_t, event), (cudaStream_t, stream),
                  (unsigned int, flags))

FORWARD(cudaEventQuery, MAY_NEED_CONTEXT, cuEventQuery, (cudaEvent_t, event))

FORWARD(cudaEventSynchronize, MAY_NEED_CONTEXT, cuEventSynchronize, (cudaEvent_t, event))

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    LOGGED(cudaEventElapsedTime, milliseconds, start, end);
    CHECK(runtime_init());
    REQUIRE(milliseconds);
    RETURN_WITH(MAY_NEED_CONTEXT, driver.cuEventElapsedTime(milliseconds, start, end));
}
