/* The two words of mapped memory through which the host and a launched graph talk. They count units
   of the copy's bytes. Unit n passes through place n % capacity of the copy's buffer. */
#ifndef STAGING_PROGRESS_H
#define STAGING_PROGRESS_H

#include <stdalign.h>
#include <stdatomic.h>
#include <stddef.h>

enum {
    UNIT = 64 << 10,
    LARGEST_CAPACITY = 512,
    /* The device's word is STARTED plus the units that it has moved, and at last FINISHED. */
    NOT_STARTED = 0,
    STARTED = 1,
    FINISHED = 1 << 30
};

typedef struct {
    alignas(128) atomic_uint host; /* units moved, with none missing among them */
    alignas(128) atomic_uint device;
} Progress;

static inline size_t units_in(size_t bytes) {
    return (bytes + UNIT - 1) / UNIT;
}

#endif
