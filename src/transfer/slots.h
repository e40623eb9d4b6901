/* The ring's memory. */
#ifndef TRANSFER_SLOTS_H
#define TRANSFER_SLOTS_H

#include <stddef.h>

enum {
    SLOT_COUNT = 16,
    SLOT_SIZE = 2 << 20
};

/* Gives SLOT_COUNT adjoining slots, pinned for every context, or null. For the ring's holder. */
char *pinned_slots(void);

#endif
