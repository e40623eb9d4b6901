#include "runtime/api/entry.h"

/* Unlike the later form, it also reports an earlier fault. */
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    LOGGED(cudaEventElapsedTime, milliseconds, start, end);
    CHECK(enter_context());
    REQUIRE(milliseconds);
    return finish(driver.cuEventElapsedTime_v2000(milliseconds, start, end));
}
