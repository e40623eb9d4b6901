/* Threads that move host bytes for the ring. They never call the driver. */
#ifndef TRANSFER_WORKERS_H
#define TRANSFER_WORKERS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* False when the setting or the available CPUs allow no worker. */
bool workers_wanted(void);

/* The rest is for the ring's holder alone. */

/* Starts the threads on first use. False if there is none. */
bool workers_start(void);
/* Between these two, an idle worker polls for a while before it sleeps. */
void workers_wake(void);
void workers_dismiss(void);
/* Queues a copy of at most one slot, which is done when `unfinished` is back at 0. Copies must be
   seen to finish in order, with at most one for each slot outstanding. */
void workers_submit(char *to, const char *from, size_t size, atomic_uint *unfinished);
/* Moves one queued piece on the calling thread. False if there was none. */
bool workers_help(void);

#endif
