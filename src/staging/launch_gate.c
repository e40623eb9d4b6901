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

void launch_gate_shorten_hold(LaunchGate *gate, bool holds) {
    if (holds)
        gate->hold_until_ns = now_ns() + LONGEST_LAUNCH_NS;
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

bool launch_gate_enter(LaunchGate *gate, CUstream stream) {
    gate->entered++;
    if (gate->beginning_captures == 0 && !may_be_capturing(stream))
        return true;
    launch_gate_leave(gate);
    return false;
}

void launch_gate_leave(LaunchGate *gate) {
    gate->entered--;
}

void staging_before_capture(Staging *staging) {
    if (!staging)
        return;
    staging->gate.beginning_captures++;
    for (int64_t start = now_ns(), waited = 0;
         staging->gate.entered > 0 && waited < LONGEST_PREPARATION_NS; waited = now_ns() - start)
        pause_after(waited, PACE_SLEEP);
}

Status staging_after_capture_began(Staging *staging, Status status) {
    if (staging)
        staging->gate.beginning_captures--;
    return status;
}
