/* What the calls that acquire and release add to the record. */
#include "recorder/call.h"
#include "recorder/contexts.h"
#include "recorder/failures.h"
#include "recorder/record.h"
#include "recorder/traffic.h"

void begin_memory_call(Call *call) {
    const Role role = call->function->watch.role;
    lock_record();
    call->released = role == RELEASES || role == FREES
                         ? ledger_let_go(&holdings, ledger_key(BY_HANDLE, call->words[0]))
                         : (Item){0};
    call->serial = role == RELEASES_HANDLE ? ledger_serial_of(&holdings, call->words[0]) : 0;
    unlock_record();
    const bool waits = role == FREES && call->released.key;
    if (waits)
        call->bytes = call->released.bytes;
    else if (role == ACQUIRES_ROWS)
        call->bytes = call->words[2] * call->words[3];
    place_call(call, role <= ACQUIRES_HANDLE ? ALLOCATING_CALL : waits ? FREEING_CALL : OTHER_CALL);
}

/* Memory that is allocated during a capture belongs to the graph. A pool may be of another device
   than its stream. Pooled and mapped memory outlive the context. */
static void note_acquired(Call *call) {
    const Watch watch = call->function->watch;
    const Word handle = *(const Word *)call->words[0];
    if (handle == 0 || (watch.stream && is_capturing(stream_of(call))))
        return;
    if (watch.role == ACQUIRES_ROWS)
        call->bytes = *(const size_t *)call->words[1] * call->words[3];
    const int device = watch.stream ? device_of_memory(handle) : device_of_call(call);
    const bool is_on_host = watch.role == ACQUIRES_HANDLE && device == UNKNOWN;
    const bool is_physical = watch.role == ACQUIRES_HANDLE;
    const Origin origin = {call->site, is_on_host ? PINNED_MEMORY : watch.resource,
                           watch.stream || is_physical ? NO_CONTEXT : owner_of_memory(), device};
    lock_record();
    hold(is_physical ? BY_SERIAL : BY_HANDLE, handle, call->bytes, origin);
    note_allocated(call->bytes);
    unlock_record();
}

static void note_references(const Call *call) {
    const Role role = call->function->watch.role;
    const Word *w = call->words;
    if (role == RETAINS_HANDLE)
        ledger_retain(&holdings, *(const Word *)w[0]);
    else if (role == RELEASES_HANDLE)
        ledger_release(&holdings, call->serial);
    else if (role == MAPS)
        record->lost_detail |= !ledger_map(&holdings, w[0], w[1], w[3]);
    else if (role == UNMAPS)
        ledger_unmap(&holdings, w[0], w[1]);
}

void end_memory_call(Call *call) {
    if (call->function->watch.role <= ACQUIRES_HANDLE) {
        if (call->result == CUDA_SUCCESS)
            note_acquired(call);
        return;
    }
    lock_record();
    if (call->result == CUDA_SUCCESS)
        note_references(call);
    else if (call->released.key && call->result != CUDA_ERROR_DEINITIALIZED)
        ledger_hold(&holdings, call->released);
    unlock_record();
}
