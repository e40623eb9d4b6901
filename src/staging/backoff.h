/* When staging does not pay off, the next few copies fall back to the driver. Their number doubles
   with each retry that does no better, and halves with each that pays. */
#ifndef STAGING_BACKOFF_H
#define STAGING_BACKOFF_H

#include <stdatomic.h>
#include <stdbool.h>

/* Races on these fields are harmless: they only shift the next retry. */
typedef struct {
    atomic_int losses, skips_left;
} Backoff;

void backoff_note(Backoff *backoff, bool paid);
/* Returns true if this copy should fall back to the driver, and counts it as skipped. */
bool backoff_skips(Backoff *backoff);

#endif
