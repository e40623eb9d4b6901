#include "staging/launch_gate.h"

#include "driver/streams.h"
#include "os/clock.h"
#include "staging/state.h"
#include "wait/pace.h"

/* Other API calls are held back only this long, since the driver may be waiting for one of them. */
enum {
    LONGEST_PREPARATION_NS = 250000000,
    LONGEST_LAUNCH_NS = 2000000
};

void launch_gate_hold(LaunchGate *gate, bool *holds) {
    gate->hold_until_ns = now_ns() + LONGEST_PREPARATION_NS;
    if (!*holds)
        gate->preparing++;
    *holds = true;
}

void launch_gate_release(LaunchGate *gate, bool *holds) {
    if (*holds)
        gate->preparing--;
    *holds = false;
}

void staging_let_copies_launch(const Staging *staging) {
    const LaunchGate *gate = &staging->gate;
    if (__builtin_expect(atomic_load_explicit(&gate->preparing, memory_order_relaxed) == 0, 1))
        return;
    for (int64_t start = now_ns(), now = start;
         gate->preparing > 0 && now < gate->hold_until_ns && now - start < LONGEST_PREPARATION_NS;
         now = now_ns())
        pause_after(now - start, PACE_SLEEP);
}

/* The legacy stream cannot be captured, and the per-thread stream only by its own thread. */
static bool is_shared_and_capturable(CUstream stream) {
    return stream && stream != CU_STREAM_LEGACY && stream != CU_STREAM_PER_THREAD;
}

static atomic_int *joining_calls(LaunchGate *gate, CUstream stream) {
    return &gate->joining[(uintptr_t)stream % STREAM_GROUPS];
}

Status launch_gate_launch(LaunchGate *gate, bool holds, const Chain *chain, CUstream stream) {
    if (holds)
        gate->hold_until_ns = now_ns() + LONGEST_LAUNCH_NS;
    if (!is_shared_and_capturable(stream))
        return chain_launch(chain, stream);
    Status status = CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    for (int place = 0; place < MOST_GUARDED_LAUNCHES; place++) {
        CUstream none = NULL;
        if (!atomic_compare_exchange_strong(&gate->launching[place], &none, stream))
            continue;
        if (*joining_calls(gate, stream) == 0 && !may_be_capturing(stream))
            status = chain_launch(chain, stream);
        gate->launching[place] = NULL;
        break;
    }
    return status;
}

/* The wait has no limit, since the driver makes the call wait for a copy in its stream too. */
void staging_before_joining(Staging *staging, CUstream stream) {
    if (!staging || !is_shared_and_capturable(stream))
        return;
    ++*joining_calls(&staging->gate, stream);
    for (int place = 0; place < MOST_GUARDED_LAUNCHES; place++) {
        if (staging->gate.launching[place] != stream)
            continue;
        for (const int64_t start = now_ns(); staging->gate.launching[place] == stream;)
            pause_after(now_ns() - start, PACE_SLEEP);
    }
}

Status staging_after_joining(Staging *staging, CUstream stream, Status status) {
    if (staging && is_shared_and_capturable(stream))
        --*joining_calls(&staging->gate, stream);
    return status;
}
