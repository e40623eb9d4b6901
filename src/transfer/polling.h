/* Waits that end in no synchronise, which would make memory pools release memory. */
#ifndef TRANSFER_POLLING_H
#define TRANSFER_POLLING_H

#include "driver/driver.h"
#include "transfer/pace.h"

/* Each gives CUDA_ERROR_NOT_READY if the work outlasts a brief wait. */
Status poll_stream_briefly(CUstream stream);
Status poll_event_briefly(CUevent event);

/* `waited_ns` is how long the wait has lasted so far. */
Status poll_event(CUevent event, Pace pace, int64_t waited_ns);

/* Waits until work queued on the stream now could start. Its context must be current. Unlike the
   stream itself, the event that this polls is reached even if other threads keep queueing. */
Status poll_marker(CUstream stream, Pace pace, int64_t waited_ns);

#endif
