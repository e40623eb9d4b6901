/* Shares a staging buffer among copies. A copy owns a run of consecutive slots from before its
   launch until its graph ends, so two copies never wait for each other's slots. */
#ifndef STAGING_SLOTS_H
#define STAGING_SLOTS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t size;
    unsigned units, slot_count, slot_units; /* The last slot is cut off at `units`. */
} BufferShape;

typedef struct {
    BufferShape shape;
    atomic_uint taken;    /* bit mask */
    atomic_uint rotation; /* the UNIT after the last download that rotated */
    atomic_uint users;
    atomic_uint overlaps; /* copies that began while another was running */
    atomic_uint crowd;    /* peak users since a copy last ran alone, plus copies refused */
} Slots;

typedef struct {
    unsigned slots;           /* bit mask; 0 if none was free */
    unsigned first, capacity; /* in UNITs */
    unsigned overlaps_before;
} Share;

/* Never waits. A copy that `rotates` gets slots that no CPU has read lately, if it runs alone and
   fits. */
Share slots_take(Slots *slots, size_t units, bool rotates);
void slots_give(Slots *slots, Share share);
/* Takes every slot, to keep copies out. Returns false if any is in use. */
bool slots_lock(Slots *slots);
void slots_unlock(Slots *slots);

#endif
