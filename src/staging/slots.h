/* Shares a staging buffer among copies. A copy owns a run of consecutive slots from before its
   launch until its graph ends, so two copies never wait for each other's slots. */
#ifndef STAGING_SLOTS_H
#define STAGING_SLOTS_H

#include "staging/pool.h"

/* Never waits: returns NULL if no slots are free. The lane's progress words are zeroed. A copy that
   `rotates` gets slots that no CPU has read lately, if it runs alone and fits. */
Lane *slots_take(Pool *pool, size_t units, bool rotates);
void slots_give(Lane *lane);
/* Takes every slot, to keep copies out. Returns false if any is in use. */
bool slots_lock(Pool *pool);
void slots_unlock(Pool *pool);

#endif
