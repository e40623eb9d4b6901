/* The host and a launched graph synchronise through two words of mapped memory. Both count the
   copy's progress in units of UNIT bytes. Unit n passes through position n % capacity of the copy's
   staging buffer. */
#ifndef STAGING_PROGRESS_H
#define STAGING_PROGRESS_H

#include <stdalign.h>
#include <stdatomic.h>
#include <stddef.h>

enum {
    UNIT = 32 << 10,
    LARGEST_CAPACITY = 1024,
    /* The device's word is STARTED plus the number of units it has copied, and finally FINISHED. */
    NOT_STARTED = 0,
    STARTED = 1,
    FINISHED = 1 << 30
};

typedef struct {
    alignas(128) atomic_uint host; /* units copied by the host, up to the first unfinished one */
    alignas(128) atomic_uint device;
} Progress;

static inline size_t units_in(size_t bytes) {
    return (bytes + UNIT - 1) / UNIT;
}

#endif
