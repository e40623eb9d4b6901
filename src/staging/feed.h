/* A feed is the host side of a staged copy. It fills or drains the staging buffer as far as the
   device's progress allows, in pieces that any thread may copy. Nothing here calls the driver. */
#ifndef STAGING_FEED_H
#define STAGING_FEED_H

#include "staging/cost_model.h"
#include "staging/host_side.h"
#include "staging/progress.h"

typedef struct {
    /* Worker threads poll these for work, even while the feed is being closed or reopened. */
    _Atomic(Progress *) progress; /* NULL while closed */
    atomic_uint units, lead;      /* total; how far the host may run ahead of the device */
    atomic_bool sleeps;           /* the program wants its waits to use little CPU time */
    atomic_int probing;           /* the first thread to find work probes the host's memory */

    HostSide host;
    char *buffer;
    unsigned capacity;
    bool dawdles;

    alignas(64) atomic_uint next; /* the first unclaimed unit */
    atomic_int helpers;
    _Atomic int64_t copying_ns, link_ns;     /* see Timing */
    _Atomic int64_t opened_ns, unstarted_ns; /* when the graph was last seen not to have started */
    alignas(64)
        atomic_uchar moved[LARGEST_CAPACITY]; /* per position: lap of the last unit copied */
} Feed;

/* One that `dawdles` pauses before its first piece, so that its graph cannot end at once. */
void feed_open(Feed *feed, const HostSide *host, char *buffer, unsigned capacity,
               Progress *progress, bool sleeps, bool dawdles);
bool feed_has_work(const Feed *feed);
/* True if enough of the copy remains that a worker's help is worth the risk of its being preempted
   for a time slice in the middle of a piece. */
bool feed_can_bear_a_stall(const Feed *feed);
/* For the one thread that watches the feed, while it finds no work. It notes what the copy waits
   for. */
typedef struct {
    int64_t ns; /* 0 unless the host then owed nothing */
    unsigned next;
} Sighting;
void feed_watch(Feed *feed, Sighting *last, int64_t now);
/* Copies one piece, if one is ready. See stage_bytes for `in_crowd`. */
bool feed_help(Feed *feed, MemoryView *view, bool in_crowd);
/* Once it returns, no thread touches the program's memory for this copy, and the graph waits for
   nothing more. */
void feed_close(Feed *feed);
Timing feed_timing(const Feed *feed, int copies);

#endif
