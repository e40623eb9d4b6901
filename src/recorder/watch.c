/* What happens round every call, and what those of no group add to the record. */
#include "recorder/call.h"
#include "recorder/contexts.h"
#include "recorder/failures.h"
#include "recorder/kernel_names.h"
#include "recorder/progress.h"
#include "recorder/record.h"
#include "recorder/threads.h"
#include "recorder/traffic.h"

static bool may_end_context(Role role) {
    return role >= DESTROYS_CONTEXT && role <= RESETS_DEVICE;
}

static void begin_plain_call(Call *call) {
    const Role role = call->function->watch.role;
    place_call(call, role == WAITS ? WAITING_CALL : role == POLLS ? POLLING_CALL : OTHER_CALL);
    if (role == DESTROYS_GRAPH)
        note_graph_destroyed((CUgraphExec)call->words[0]);
    if (!may_end_context(role))
        return;
    call->ending = role == DESTROYS_CONTEXT ? (CUcontext)call->words[0] : NULL;
    if (role == DESTROYS_GREEN_CONTEXT)
        behind.cuCtxFromGreenCtx(&call->ending, (CUgreenCtx)call->words[0]);
    pause_following();
}

static void note_success(const Call *call) {
    const Role role = call->function->watch.role;
    const Word *w = call->words;
    if (role == INSTANTIATES)
        note_instantiated(*(CUgraphExec *)w[0], (CUgraph)w[1]);
    else if (role == RETAINS_CONTEXT || role == CREATES_CONTEXT)
        note_context_started(*(CUcontext *)w[0], role == RETAINS_CONTEXT, call->site);
    else if (role == DESTROYS_CONTEXT || role == DESTROYS_GREEN_CONTEXT)
        note_context_destroyed(call->ending);
    else if (may_end_context(role))
        check_primary_context((int)w[0], role == RESETS_DEVICE, role == RELEASES_FOR_RUNTIME);
    else if (role == ENABLES_PEER || role == DISABLES_PEER)
        note_peer_access((CUcontext)w[0], role == ENABLES_PEER);
}

void begin_call(Call *call, const Function *function, const Word *words) {
    const Watch watch = function->watch;
    call->function = function;
    call->words = words;
    call->bytes = watch.size ? words[watch.size - 1] : 0;
    call->began_in = !function->is_quick && is_recording() ? record : NULL;
    if (!call->began_in)
        return;
    if (watch.role >= LAUNCHES)
        begin_work_call(call);
    else if (watch.role >= ACQUIRES)
        begin_memory_call(call);
    else
        begin_plain_call(call);
}

/* The call may have forked, through a callback. */
CUresult end_call(Call *call, CUresult result) {
    const Role role = call->function->watch.role;
    const bool was_placed = call->began_in && is_recording() && call->began_in == record;
    call->result = result;
    if (was_placed && role >= LAUNCHES)
        end_work_call(call);
    else if (was_placed && role >= ACQUIRES)
        end_memory_call(call);
    else if (was_placed && result == CUDA_SUCCESS)
        note_success(call);
    if (was_placed && may_end_context(role))
        resume_following();
    if (was_placed && call->found_device_busy && result == CUDA_SUCCESS)
        catch_up();
    if (was_placed) {
        account_for(call);
        note_call_ends(result == CUDA_ERROR_NOT_READY);
    }
    note_result(call);
    return result;
}
