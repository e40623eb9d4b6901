/* Shows in the record which call each thread is in. */
#ifndef RECORDER_THREADS_H
#define RECORDER_THREADS_H

#include <stdbool.h>
#include <stdint.h>

/* Polls that find nothing ready count as one wait, while no other call comes between them. */
void note_call_begins(uint32_t site, int64_t now, bool is_poll);
void note_call_ends(bool found_nothing_ready);

uint32_t this_thread_id(void);
/* For a forked child. */
void forget_own_thread(void);

#endif
