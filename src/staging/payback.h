/* Puts off a costly set-up until the traffic seen would have paid for it. A program that then stops
   has lost no more than the set-up, and one that goes on has lost about as much. */
#ifndef STAGING_PAYBACK_H
#define STAGING_PAYBACK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    atomic_size_t seen;
} Payback;

/* True from the call that reaches the price. */
static inline bool payback_add(Payback *payback, size_t traffic, size_t price) {
    return payback->seen >= price || (payback->seen += traffic) >= price;
}

/* After a set-up that failed, so that not every copy pays for another try. */
static inline void payback_restart(Payback *payback) {
    payback->seen = 0;
}

#endif
