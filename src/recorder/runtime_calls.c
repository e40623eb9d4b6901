#include "recorder/runtime_calls.h"

#include "driver/front.h"
#include "recorder/contexts.h"
#include "recorder/failures.h"
#include "recorder/record.h"

static _Thread_local struct {
    bool is_inside, is_kept;
    Failure drivers; /* its latest in this call; with a code of 0 if there was none */
} this_call;

bool leave_to_runtime(Failure failure, bool is_kept) {
    this_call.drivers = failure;
    this_call.is_kept = is_kept;
    return this_call.is_inside;
}

void cudartLiteRuntimeCallBegins(void) {
    this_call.is_inside = true;
    this_call.drivers.code = 0;
}

void cudartLiteRuntimeCallEnds(const char *function, int code, const char *error) {
    const Failure drivers = this_call.drivers;
    const bool is_drivers = drivers.code == (uint32_t)code;
    this_call.is_inside = false;
    if (!function || code == CUDA_ERROR_DEINITIALIZED || !is_recording() ||
        (is_drivers && this_call.is_kept) || record->fault.code == (uint32_t)code)
        return;
    Failure failure = new_failure(function, code, error, device_of_context(context_index(NULL)));
    if (is_drivers) {
        const Failure named = failure;
        failure = drivers;
        failure.error = named.error;
        failure.site = named.site;
    }
    keep_error(failure);
}
