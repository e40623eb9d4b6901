#include "api/entry.h"

cudaError_t cudaProfilerStart(void) {
    LOGGED_WITHOUT_ARGUMENTS(cudaProfilerStart);
    CHECK(enter_context());
    return finish(driver.cuProfilerStart_v4000());
}

/* Profiling belongs to a context, so without one there is nothing to stop. */
cudaError_t cudaProfilerStop(void) {
    LOGGED_WITHOUT_ARGUMENTS(cudaProfilerStop);
    CHECK(runtime_init());
    const Status status = driver.cuProfilerStop_v4000();
    return lacks_context(status) || lacks_driver(status) ? cudaSuccess : finish(status);
}
