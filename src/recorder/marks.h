/* Tracks which launches and copies have finished, in two ways that hold nothing up.

   Before a launch, its stream writes a word of the record. That shows that all earlier work has
   finished, even after a fault. A write after the launch would keep the other streams of its
   hardware queue waiting, and kernels that wait for each other would never meet.

   After each launch or copy comes a checkpoint: an event without timing, which costs the device
   nothing, but has to be asked. */
#ifndef RECORDER_MARKS_H
#define RECORDER_MARKS_H

#include "recorder/lanes.h"

/* Best done as the context starts: the driver pins nothing, and makes no event, while another
   thread waits in a pageable copy. */
void prepare_marks(unsigned context);
/* Call before the work is queued. It fills in where the work runs. */
Ticket mark_before(Work *work, CUstream stream);
/* Call after it. Returns false if queued work cannot be followed. */
bool mark_after(Ticket ticket, CUstream stream, bool was_queued);

/* The caller holds the record's lock. */
void forget_marks_of(unsigned context);
/* For a forked child. */
void forget_every_mark(void);

#endif
