/* What an entry point does before and after its own work. */
#include "runtime/api/entry.h"

#include "driver/error_table.h"
#include "observe/call_log.h"
#include "observe/current_call.h"
#include "os/clock.h"
#include "runtime/cache/cache.h"
#include "runtime/kernels/symbol_table.h"
#include "runtime/thread_state.h"

#include <errno.h>

/* Not inline: a copy in each of some 300 entry points would add a sixth to the library. */
Status enter_context(void) {
    TRY(context_bind());
    preload_fatbins();
    return cudaSuccess;
}

bool begin_wrapped_call(CallId id, const void *caller) {
    if (current_call.id != NO_CALL)
        return false;
    current_call = (CurrentCall){.id = id,
                                 .caller = caller,
                                 .logged = logs(LOG_ERROR),
                                 .error_before = this_thread.last_error};
    if (runtime.call_begins)
        runtime.call_begins();
    if (!current_call.logged)
        return true;
    current_call.knows_position =
        runtime.ready && !runtime.forked &&
        driver.cuLogsCurrent(&current_call.driver_log_position, 0) == CUDA_SUCCESS;
    current_call.start_ns = now_ns();
    return true;
}

/* A call that runs out of memory is made once more, if the cache had any to give back. */
static int make_room_if_needed(cudaError_t result) {
    /* If the second try fails too, the first error stands: the first try may have used something
       up, as ending a capture does. */
    if (current_call.repeated)
        return (int)finish(result == cudaSuccess ? cudaSuccess : cudaErrorMemoryAllocation);
    if (result != cudaErrorMemoryAllocation || !call_has_failed(current_call.id, result) ||
        !cache_empty())
        return (int)result;
    current_call.repeated = true;
    clear_last_error();
    finish(current_call.error_before);
    return REPEAT_CALL;
}

static const char *name_of_symbol(const void *address) {
    SymbolView symbol;
    bool known = symbol_table_peek(address, &symbol);
    if (known && symbol.kind == SYMBOL_LOADED_KERNEL)
        known = symbol_table_peek(symbol.handle, &symbol);
    return known ? symbol.name : NULL;
}

static void explain_fork(void) {
    static atomic_flag explained = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&explained))
        log_line("  this process was forked after its parent had started CUDA, so it cannot use "
                 "CUDA; fork before the first CUDA call, or spawn a new program");
}

static void log_outcome(CallRecord *call) {
    const int saved_errno = errno;
    call->id = current_call.id;
    call->caller = current_call.caller;
    call->start_ns = current_call.start_ns;
    call->end_ns = now_ns();
    const bool failed = call_has_failed(call->id, call->result);
    if (failed || logs(LOG_TRACE))
        log_call(call, name_of_symbol);
    if (failed && current_call.knows_position)
        log_drivers_reasons(current_call.driver_log_position);
    if (call->result == cudaErrorInitializationError && runtime.forked)
        explain_fork();
    errno = saved_errno;
}

int end_wrapped_call(cudaError_t result, ArgumentKinds kinds, const char *parameter_names, ...) {
    const int outcome = make_room_if_needed(result);
    if (outcome == REPEAT_CALL)
        return outcome;
    if (current_call.logged) {
        CallRecord call = {
            .result = (cudaError_t)outcome, .kinds = kinds, .parameter_names = parameter_names};
        va_list arguments;
        va_start(arguments, parameter_names);
        record_arguments(&call, &arguments);
        va_end(arguments);
        log_outcome(&call);
    }
    if (runtime.call_ends && call_has_failed(current_call.id, (cudaError_t)outcome))
        runtime.call_ends(call_name(current_call.id), outcome, error_name(outcome));
    else if (runtime.call_ends)
        runtime.call_ends(NULL, cudaSuccess, NULL);
    current_call.id = NO_CALL;
    return outcome;
}
