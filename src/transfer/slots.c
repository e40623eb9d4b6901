#include "transfer/slots.h"

#include "transfer/ranges.h"

#include <stdint.h>
#include <sys/mman.h>

enum {
    RING_SIZE = SLOT_COUNT * SLOT_SIZE,
    HUGE_PAGE_SIZE = 2 << 20
};

/* Our own mapping, so that no context can take it away. */
static char *map_slots(void) {
    char *mapping = mmap(NULL, RING_SIZE + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    char *slots = mapping + (-(uintptr_t)mapping & (HUGE_PAGE_SIZE - 1));
    /* Shared with a child, a page could be copied on our next write and leave the device behind. */
    if (madvise(slots, RING_SIZE, MADV_DONTFORK) != 0) {
        munmap(mapping, RING_SIZE + HUGE_PAGE_SIZE);
        return NULL;
    }
    madvise(slots, RING_SIZE, MADV_HUGEPAGE);
    return slots;
}

char *pinned_slots(void) {
    static char *slots;
    if (!slots)
        slots = map_slots();
    /* The registration dies with the context that made it, so ask each time. */
    if (!slots || is_pinned(slots))
        return slots;
    const Status status = driver.cuMemHostRegister(slots, RING_SIZE, CU_MEMHOSTREGISTER_PORTABLE);
    return status == 0 ? slots : NULL;
}
