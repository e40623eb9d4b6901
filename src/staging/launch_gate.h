/* The driver's copy checks its stream and enters it in one step. A staged copy takes several calls
   to do so, and this gate keeps the program's other calls from coming between them. */
#ifndef STAGING_LAUNCH_GATE_H
#define STAGING_LAUNCH_GATE_H

#include "staging/chain.h"

#include <stdalign.h>
#include <stdatomic.h>

enum {
    MOST_GUARDED_LAUNCHES = 32,
    STREAM_GROUPS = 61
};

typedef struct {
    atomic_int preparing; /* copies that needed the helper thread and have not launched yet */
    _Atomic int64_t hold_until_ns;
    /* In cache lines of their own, since every API call reads `preparing`. */
    alignas(64) _Atomic(CUstream) launching[MOST_GUARDED_LAUNCHES];
    atomic_int joining[STREAM_GROUPS]; /* calls that may be putting a stream into a capture */
} LaunchGate;

/* Holds other API calls back during a copy's set-up. `holds` is the copy's own flag. */
void launch_gate_hold(LaunchGate *gate, bool *holds);
void launch_gate_release(LaunchGate *gate, bool *holds);
/* Launches the chain, unless the stream is being captured or may be about to be. A graph launch
   would invalidate the capture, whereas the driver's own copy is captured normally. */
Status launch_gate_launch(LaunchGate *gate, bool holds, const Chain *chain, CUstream stream);

#endif
