/* Leaves copies to the driver for a while after staging has not paid, and for longer after each try
   that does no better. */
#ifndef STAGING_BACKOFF_H
#define STAGING_BACKOFF_H

#include <stdatomic.h>
#include <stdbool.h>

/* Threads may race on these, which only shifts the next try. */
typedef struct {
    atomic_int losses_in_a_row, skips_left;
} Backoff;

void backoff_note(Backoff *backoff, bool paid);
/* Counts the copy as skipped, if it should be. */
bool backoff_skips(Backoff *backoff);

#endif
