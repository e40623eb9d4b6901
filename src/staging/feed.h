/* The host's side of a launched copy: it fills or empties the buffer as the device's word allows,
   in pieces that any thread may move. Nothing here calls the driver. */
#ifndef STAGING_FEED_H
#define STAGING_FEED_H

#include "staging/host_side.h"
#include "staging/progress.h"

typedef struct {
    /* Workers read these to look for work, even while the feed is being closed or reopened. */
    _Atomic(Progress *) progress; /* null while closed */
    atomic_uint units, lead;      /* how far the host may be ahead of the device */
    atomic_bool attended;         /* the caller is back from the launch, and helps */

    HostSide host;
    char *buffer;
    unsigned capacity;

    alignas(64) atomic_uint next; /* the first unit that nobody has claimed */
    atomic_int helpers;
    alignas(64) atomic_uchar moved[LARGEST_CAPACITY]; /* the lap of the last unit at each place */
} Feed;

/* `progress` must be zeroed. */
void feed_open(Feed *feed, const HostSide *host, char *buffer, unsigned capacity,
               Progress *progress);
bool feed_has_work(const Feed *feed);
/* So much is left that a piece which stalls for a time slice costs less than help brings. */
bool feed_can_bear_a_stall(const Feed *feed);
/* Moves one piece and returns its size, or 0. A worker passes its view, and the caller NULL.
   `in_crowd` is as for stage_bytes. */
size_t feed_help(Feed *feed, MemoryView *view, bool in_crowd);
/* Once it returns, no thread touches the program's memory for this copy. */
void feed_close(Feed *feed);

#endif
