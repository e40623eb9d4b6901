/* What the calls that acquire and release add to the record. */
#include "recorder/call.h"
#include "recorder/contexts.h"
#include "recorder/failures.h"
#include "recorder/mappings.h"
#include "recorder/record.h"
#include "recorder/traffic.h"

/* A handle is let go first, since another thread may be given it as soon as it is free. */
void begin_memory_call(Call *call) {
    const Role role = call->function->watch.role;
    lock_record();
    call->holding = role == RELEASES || role == FREES
                        ? let_go(holding_key(BY_HANDLE, call->words[0]))
                        : (Holding){0};
    call->serial = role == RELEASES_HANDLE ? serial_of_handle(call->words[0]) : 0;
    unlock_record();
    const bool waits = role == FREES && call->holding.key;
    if (waits)
        call->bytes = call->holding.bytes;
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
    const Holding holding = {
        .key = holding_key(BY_HANDLE, handle),
        .bytes = call->bytes,
        .site = call->site,
        .resource = is_on_host ? PINNED_MEMORY : watch.resource,
        .context = watch.stream || watch.role == ACQUIRES_HANDLE ? NO_CONTEXT : owner_of_memory(),
        .device = device};
    lock_record();
    if (watch.role == ACQUIRES_HANDLE)
        hold_physical_memory(handle, holding);
    else
        hold(holding);
    note_allocated(call->bytes);
    unlock_record();
}

static void note_references(const Call *call) {
    const Role role = call->function->watch.role;
    const Word *w = call->words;
    if (role == RETAINS_HANDLE)
        add_reference(serial_of_handle(*(const Word *)w[0]));
    else if (role == RELEASES_HANDLE)
        drop_reference(call->serial);
    else if (role == MAPS)
        note_mapped(w[0], w[1], serial_of_handle(w[3]));
    else if (role == UNMAPS)
        note_unmapped(w[0], w[1]);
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
    else if (call->holding.key && call->result != CUDA_ERROR_DEINITIALIZED)
        hold(call->holding);
    unlock_record();
}
