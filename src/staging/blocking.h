/* What the driver's blocking copies do besides copying: they print earlier kernels' printf output,
   and a download leaves its stream idle. */
#ifndef STAGING_BLOCKING_H
#define STAGING_BLOCKING_H

#include "staging/transfer.h"

/* Only the helper thread calls this, before the lane's first launch. */
void prepare_blocking_errands(Lane *lane, CUcontext context);
/* Call before the launch. If there is no earlier work, prints at once and returns 0. See
   has_hit_a_capture for other results. */
Status flush_if_idle(const Transfer *transfer);
/* Otherwise, call these when the graph has started, and when it has finished. */
void begin_flush(const Transfer *transfer);
void end_flush(const Transfer *transfer);
/* The stream still reports busy for a moment after the graph's last write. Call the first
   shortly before that write, and the second after it. */
void prepare_to_await_idle_stream(const Transfer *transfer);
void await_idle_stream(const Transfer *transfer);

#endif
