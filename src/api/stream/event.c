#include "api/entry.h"
#include "runtime/waits.h"

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags) {
    LOGGED(cudaEventCreateWithFlags, event, flags);
    CHECK(enter_context());
    REQUIRE((flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)) ==
            0);
    /* A wait for an event follows the event's flags, and not the context's. */
    if (setting_makes_context_sleep())
        flags |= cudaEventBlockingSync;
    return finish(driver.cuEventCreate(event, flags));
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    LOGGED(cudaEventCreate, event);
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    LOGGED(cudaEventDestroy, event);
    CHECK(enter_context());
    return finish(driver.cuEventDestroy(event));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    LOGGED(cudaEventRecord, event, stream);
    CHECK(enter_context());
    return finish(driver.cuEventRecord(event, stream));
}
PTSZ_TWIN(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream), (event, stream))

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned int flags) {
    LOGGED(cudaEventRecordWithFlags, event, stream, flags);
    CHECK(enter_context());
    return finish(driver.cuEventRecordWithFlags(event, stream, flags));
}
PTSZ_TWIN(cudaEventRecordWithFlags, (cudaEvent_t event, cudaStream_t stream, unsigned int flags),
          (event, stream, flags))

cudaError_t cudaEventQuery(cudaEvent_t event) {
    LOGGED(cudaEventQuery, event);
    RETURN_BINDING_IF_NEEDED(driver.cuEventQuery(event));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    LOGGED(cudaEventSynchronize, event);
    RETURN_BINDING_IF_NEEDED(wait_for_event(event));
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    LOGGED(cudaEventElapsedTime, milliseconds, start, end);
    CHECK(runtime_init());
    REQUIRE(milliseconds);
    RETURN_BINDING_IF_NEEDED(driver.cuEventElapsedTime(milliseconds, start, end));
}
