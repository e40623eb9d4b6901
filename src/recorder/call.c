#include "recorder/call.h"

#include "recorder/failures.h"
#include "recorder/record.h"
#include "recorder/sites.h"

#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

uint32_t this_thread_id(void) {
    static _Thread_local uint32_t id;
    if (id == 0)
        id = (uint32_t)syscall(SYS_gettid);
    return id;
}

CUstream stream_named(const Call *call, CUstream stream) {
    if (stream)
        return stream;
    return strstr(symbol_of_row(call->row), "_pt") ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
}

CUstream stream_of(const Call *call) {
    return stream_named(call, (CUstream)call->words[call->watch->stream - 1]);
}

uint32_t site_of(const Call *call, CallClass call_class) {
    return site_of_caller(symbol_of_row(call->row), call_class, call->watch->resource,
                          call->result != CUDA_SUCCESS);
}

void account_for(const Call *call, uint32_t site) {
    const int64_t duration = call->end_ns - call->start_ns;
    const bool is_host_memory = call->watch->resource == PINNED_MEMORY;
    if (is_explained(call->result) && !(is_host_memory && call->result == CUDA_ERROR_OUT_OF_MEMORY))
        note_failure(call->result, site, call->watch->resource ? call->bytes : 0);
    lock_record();
    record->sites[site].calls.count++;
    record->sites[site].calls.bytes += call->bytes;
    record->sites[site].ns += (uint64_t)duration;
    if (is_tracing() && record->event_count < MOST_EVENTS)
        record->events[record->event_count] = (TraceEvent){
            call->start_ns, duration, call->bytes, this_thread_id(), site, call->kernel};
    record->event_count += is_tracing();
    unlock_record();
}
