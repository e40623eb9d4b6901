/* What a thread does between two polls. */
#ifndef TRANSFER_PACE_H
#define TRANSFER_PACE_H

#include <stdint.h>

/* A wait this short is spun out in any manner, since sleeping would more than double it. */
enum {
    BRIEF_WAIT_NS = 30000
};

typedef enum {
    PACE_SPIN,
    PACE_YIELD,
    PACE_SLEEP
} Pace;

int64_t now_ns(void);
/* Follows the current context's scheduling flags, or failing those CUDART_LITE_WAIT. */
Pace pace_of_context(void);
void pause_after(int64_t waited_ns, Pace pace);

#endif
