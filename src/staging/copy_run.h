/* Detects a run: pageable copies that follow each other so closely that worker threads can stay
   awake between them. It also times the run, to find out whether staging makes it faster. */
#ifndef STAGING_COPY_RUN_H
#define STAGING_COPY_RUN_H

#include "staging/backoff.h"

#include <stddef.h>
#include <stdint.h>

/* Consecutive copies that were all staged, or all made by the driver. */
typedef struct {
    _Atomic int64_t start_ns;
    atomic_size_t bytes;
    atomic_bool staged;
} Stretch;

/* Races on these fields are harmless: they only shift where staging starts or ends. */
typedef struct {
    _Atomic int64_t deadline_ns; /* for the next copy to begin */
    atomic_size_t bytes;
    atomic_bool follows_long_run;
    _Atomic int64_t last_start_ns;
    atomic_size_t last_size;
    atomic_bool last_was_staged;
    Stretch stretch;
    _Atomic int64_t driver_ns_per_mib; /* in the driver's latest stretch, gaps included */
    Backoff slowness;                  /* while staged stretches are no faster */
    atomic_uint slow_copies;
} CopyRun;

/* Call as a copy begins. Returns true if the run before it is worth waking workers for. */
bool copy_run_join(CopyRun *run, size_t size, int64_t now);
/* Call as a staged copy ends. The end of a copy by the driver is estimated. A copy that had
   to be set up is not timed, since the next one will not pay for that. */
void copy_run_note_staged(CopyRun *run, size_t size, bool was_set_up, int64_t now);

#endif
