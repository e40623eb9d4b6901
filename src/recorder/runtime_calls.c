#include "recorder/runtime_calls.h"

#include "driver/front.h"
#include "recorder/contexts.h"
#include "recorder/failures.h"
#include "recorder/record.h"

static _Thread_local struct {
    bool is_inside, is_kept, was_query;
    Failure drivers; /* its latest in this call; with a code of 0 if there was none */
} this_call;

bool leave_to_runtime(Failure failure, bool is_kept, bool was_query) {
    this_call.was_query = was_query;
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
    if (!function || code == CUDA_ERROR_DEINITIALIZED || !is_recording())
        return;
    const bool is_kept = (is_drivers && this_call.is_kept) || record->fault.code == (uint32_t)code;
    /* The runtime's own query of the context would mean nothing to a reader. */
    const bool renames_fault = is_drivers && this_call.was_query && is_fault((CUresult)code);
    if (is_kept && !renames_fault)
        return;
    const Failure named =
        new_failure(function, code, error, device_of_context(context_index(NULL)));
    Failure failure = is_drivers ? drivers : named;
    failure.error = named.error;
    failure.site = named.site;
    if (!is_kept)
        keep_error(failure);
    else if (record->fault.site == drivers.site)
        record->fault.site = named.site;
}
