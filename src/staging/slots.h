/* Shares a staging buffer among copies. A copy owns a run of consecutive slots from before its
   launch until its graph ends, so two copies never wait for each other's slots. */
#ifndef STAGING_SLOTS_H
#define STAGING_SLOTS_H

#include "staging/pool.h"

typedef enum {
    ANY_SHARE, /* as much as is fair, since the copy can reuse its slots */
    ROTATING,  /* the same, but where no CPU has read lately, if the copy runs alone and fits */
    WHOLE      /* room for every byte, or nothing */
} Fit;

/* Never waits: returns NULL if no slots are free. The lane's progress words are zeroed. */
Lane *slots_take(Pool *pool, size_t units, Fit fit);
void slots_give(Lane *lane);
/* For an upload that outlasts its call. The slots become free when its graph has finished. */
void slots_leave(Lane *lane);
/* Takes every slot, to keep copies out. Returns false if a call is using any. */
bool slots_lock(Pool *pool);
/* The same, but also returns false if an upload that was left is using any. */
bool slots_lock_if_idle(Pool *pool);
void slots_unlock(Pool *pool);

#endif
