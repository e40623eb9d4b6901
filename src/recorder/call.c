#include "recorder/call.h"

#include "os/clock.h"
#include "recorder/contexts.h"
#include "recorder/progress.h"
#include "recorder/record.h"
#include "recorder/sites.h"
#include "recorder/threads.h"

#include <string.h>

/* No blocking call needs longer than this for itself. */
enum {
    OWN_FIXED_NS = 50000,
    OWN_BYTES_PER_NS = 1
};

/* Runtimes make these all the time. Queries of kernels are not among them: they may load code,
   which waits for running kernels. */
void classify_function(Function *function) {
    static const char *const QUICK[] = {"cuCtxGet",    "cuCtxSetCurrent",  "cuCtxPushCurrent",
                                        "cuCtxPop",    "cuDeviceGet",      "cuDevicePrimaryCtxGet",
                                        "cuDriverGet", "cuGetError",       "cuGetProcAddress",
                                        "cuLogs",      "cuPointerGet",     "cuStreamIsCapturing",
                                        "cuStreamGet", "cuThreadExchange", "cuTensorMap"};
    for (size_t i = 0; i < sizeof QUICK / sizeof *QUICK; i++)
        function->is_quick |= strncmp(function->symbol, QUICK[i], strlen(QUICK[i])) == 0;
    function->is_per_thread = strstr(function->symbol, "_pt") != NULL;
}

CUstream stream_named(const Call *call, CUstream stream) {
    return stream                          ? stream
           : call->function->is_per_thread ? CU_STREAM_PER_THREAD
                                           : CU_STREAM_LEGACY;
}

CUstream stream_of(const Call *call) {
    return stream_named(call, (CUstream)call->words[call->function->watch.stream - 1]);
}

int device_of_call(const Call *call) {
    const Watch watch = call->function->watch;
    if (watch.role == RETAINS_CONTEXT || watch.role == CREATES_CONTEXT)
        return (int)call->words[call->function->word_count - 1];
    if (watch.role == ACQUIRES_HANDLE && call->words[2]) {
        const CUmemLocation location = ((const CUmemAllocationProp *)call->words[2])->location;
        return location.type == CU_MEM_LOCATION_TYPE_DEVICE ? location.id : UNKNOWN;
    }
    return device_of_context(watch.role == ACQUIRES && watch.stream
                                 ? context_of_stream(stream_of(call))
                                 : context_index(NULL));
}

void place_call(Call *call, CallClass call_class) {
    const bool wants_frames =
        call_class == ALLOCATING_CALL && call->function->watch.resource == DEVICE_MEMORY;
    call->call_class = call_class;
    call->site = site_of_caller(call->function->symbol, call_class, wants_frames);
    call->found_device_busy = blocks(call_class) && catch_up();
    call->start_ns = now_ns();
    note_call_begins(call->site, call->start_ns, call_class == POLLING_CALL);
}

void account_for(const Call *call) {
    const bool is_work = call->call_class == LAUNCH_CALL || call->call_class >= BLOCKING_COPY ||
                         (call->call_class == ALLOCATING_CALL && call->bytes > 0);
    const int64_t duration =
        blocks(call->call_class) || is_tracing() ? now_ns() - call->start_ns : 0;
    const int64_t own =
        OWN_FIXED_NS +
        (call->call_class >= BLOCKING_COPY ? (int64_t)call->bytes / OWN_BYTES_PER_NS : 0);
    const bool is_kernel = call->call_class == LAUNCH_CALL && call->work.kind == KERNEL_WORK;
    Site *site = &record->sites[call->site];
    lock_record();
    site->calls.count++;
    site->calls.bytes += call->bytes;
    site->ns += (uint64_t)duration;
    site->queued_ns += call->found_device_busy && duration > own ? (uint64_t)(duration - own) : 0;
    record->work_done += is_work && call->result == CUDA_SUCCESS;
    DeviceUse *device = call->call_class == LAUNCH_CALL ? list_device(call->work.device) : NULL;
    if (device)
        device->launches++;
    if (is_tracing() && record->event_count < MOST_EVENTS)
        record->events[record->event_count] =
            (TraceEvent){call->start_ns,   duration,   call->bytes,
                         this_thread_id(), call->site, is_kernel ? call->work.kernels : 0};
    record->event_count += is_tracing();
    unlock_record();
}
