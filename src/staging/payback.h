/* Defers a costly set-up until the traffic so far would have paid for it. A program that then stops
   copying loses at most the set-up cost, and one that continues has lost about as much by
   waiting. */
#ifndef STAGING_PAYBACK_H
#define STAGING_PAYBACK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    atomic_size_t seen;
} Payback;

/* Adds to the traffic. Returns true once the total has reached `price`. */
static inline bool payback_add(Payback *payback, size_t traffic, size_t price) {
    return payback->seen >= price || (payback->seen += traffic) >= price;
}

/* Call after a failed set-up, so that not every copy pays for a retry. */
static inline void payback_restart(Payback *payback) {
    payback->seen = 0;
}

#endif
