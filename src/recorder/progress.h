/* Asks the checkpoints whether they have been reached. A thread of ours does that too, since the
   program's may all be blocked. */
#ifndef RECORDER_PROGRESS_H
#define RECORDER_PROGRESS_H

#include <stdbool.h>

/* Returns false if the thread cannot be started. */
bool start_following(void);
/* Asks a few, without waiting for our thread. Returns true if work is left. */
bool catch_up(void);

/* No event is asked between these, which go round a call that may end a context. */
void pause_following(void);
void resume_following(void);

/* For a forked child. */
void forget_follower(void);

#endif
