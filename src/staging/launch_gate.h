/* The driver's copy checks its stream and enters it in one step. A staged copy takes several calls
   to do so, and this gate keeps the program's other calls from coming between them. */
#ifndef STAGING_LAUNCH_GATE_H
#define STAGING_LAUNCH_GATE_H

#include "driver/driver.h"

#include <stdalign.h>
#include <stdatomic.h>

typedef struct {
    atomic_int preparing; /* copies that needed the helper thread and have not launched yet */
    _Atomic int64_t hold_until_ns;
    /* In a cache line of their own, since every API call reads `preparing`. */
    alignas(64) atomic_int entered;
    atomic_int beginning_captures;
} LaunchGate;

/* Holds other API calls back during a copy's set-up. `holds` is the copy's own flag. */
void launch_gate_hold(LaunchGate *gate, bool *holds);
/* Call before the driver call that queues the copy. That call may block for a long time, and other
   API calls must not be held back for all of it. */
void launch_gate_shorten_hold(LaunchGate *gate, bool holds);
void launch_gate_release(LaunchGate *gate, bool *holds);

/* Returns false if the stream is being captured, or may be about to be. Otherwise no capture begins
   until launch_gate_leave. A graph launch would invalidate a capture, whereas the driver's own copy
   is captured normally. */
bool launch_gate_enter(LaunchGate *gate, CUstream stream);
void launch_gate_leave(LaunchGate *gate);

#endif
