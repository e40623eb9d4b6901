#include "driver/error_table.h"
#include "runtime/api/entry.h"

static const char UNKNOWN_CODE[] = "unrecognized error code";

cudaError_t cudaPeekAtLastError(void) {
    LOGGED_WITHOUT_ARGUMENTS(cudaPeekAtLastError);
    CHECK(runtime_init());
    return any_thread_has_error() ? this_thread.last_error : cudaSuccess;
}

cudaError_t cudaGetLastError(void) {
    LOGGED_WITHOUT_ARGUMENTS(cudaGetLastError);
    CHECK(runtime_init());
    return any_thread_has_error() ? clear_last_error() : cudaSuccess;
}

/* Initialises the driver because NVIDIA's runtime does. A child forked later could tell the
   difference. */
const char *cudaGetErrorName(cudaError_t error) {
    runtime_init();
    const char *name = error_name(error);
    return name ? name : UNKNOWN_CODE;
}

/* Programs match on the driver's wording, so ours is only for when the driver has none. */
const char *cudaGetErrorString(cudaError_t error) {
    const char *own_text = error_text(error);
    const char *text = NULL;
    if (!own_text)
        return UNKNOWN_CODE;
    runtime_init();
    if (driver.cuGetErrorString && driver.cuGetErrorString((CUresult)error, &text) == CUDA_SUCCESS)
        return text;
    return own_text;
}
