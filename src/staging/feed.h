/* A feed is the host side of a staged copy. It fills or drains the staging buffer as far as the
   device's progress allows, in pieces that any thread may copy. Nothing here calls the driver. */
#ifndef STAGING_FEED_H
#define STAGING_FEED_H

#include "staging/host_side.h"
#include "staging/progress.h"

typedef struct {
    /* Worker threads poll these for work, even while the feed is being closed or reopened. */
    _Atomic(Progress *) progress; /* NULL while closed */
    atomic_uint units, lead;      /* total; how far the host may run ahead of the device */
    atomic_uint head;             /* how much of the source may be read before the graph starts */
    atomic_bool attended;         /* the caller has returned from the launch and is copying too */

    HostSide host;
    char *buffer;
    unsigned capacity;

    alignas(64) atomic_uint next; /* the first unclaimed unit */
    atomic_int helpers;
    alignas(64)
        atomic_uchar moved[LARGEST_CAPACITY]; /* per position: lap of the last unit copied */
} Feed;

/* `progress` must be zeroed. */
void feed_open(Feed *feed, const HostSide *host, char *buffer, unsigned capacity,
               Progress *progress, unsigned head);
bool feed_has_work(const Feed *feed);
/* True if enough of the copy remains that a worker's help is worth the risk of its being preempted
   for a time slice in the middle of a piece. */
bool feed_can_bear_a_stall(const Feed *feed);
/* Copies one piece and returns its size, or 0 if none is ready. A worker thread passes its own
   `view`; the thread that issued the copy passes NULL. See stage_bytes for `in_crowd`. */
size_t feed_help(Feed *feed, MemoryView *view, bool in_crowd);
/* Once it returns, no thread touches the program's memory for this copy. */
void feed_close(Feed *feed);

#endif
