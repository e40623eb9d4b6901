/* How a thread waits between two polls: spin, yield or sleep. */
#ifndef STAGING_PACE_H
#define STAGING_PACE_H

#include <stdint.h>

typedef enum {
    PACE_SPIN,
    PACE_YIELD,
    PACE_SLEEP
} Pace;

/* Follows the current context's scheduling flags. */
Pace pace_of_context(void);
void pause_after(int64_t waited_ns, Pace pace);

#endif
