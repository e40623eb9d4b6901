#include "api/out_of_memory.h"

#include "api/call_log.h"
#include "cache/cache.h"
#include "runtime/thread_state.h"

int make_room_if_needed(cudaError_t result) {
    /* The first try may have used something up, as ending a capture does, so its error stands. */
    if (logged_call.repeated)
        return (int)finish(result == cudaSuccess ? cudaSuccess : cudaErrorMemoryAllocation);
    if (result != cudaErrorMemoryAllocation || !call_has_failed(result) || !cache_empty())
        return (int)result;
    logged_call.repeated = true;
    clear_last_error();
    finish(logged_call.error_before);
    return REPEAT_CALL;
}
