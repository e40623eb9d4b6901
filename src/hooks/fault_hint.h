/* What an error's text and `cudart-lite report` add to a fault in lean mode. */
#ifndef HOOKS_FAULT_HINT_H
#define HOOKS_FAULT_HINT_H

#include <stdbool.h>

#define LEAN_FAULT_HINT \
    "CUDART_LITE_LEAN reserves no stack for recursive kernels; try without that setting"

/* An illegal address, and the errors from a hardware stack error to a failed launch. */
static inline bool may_be_stack_overflow(unsigned error) {
    return error == 700 || (error >= 714 && error <= 719);
}

#endif
