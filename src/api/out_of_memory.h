/* Any call that runs out of memory is made once more, after the allocation cache is emptied. */
#ifndef API_OUT_OF_MEMORY_H
#define API_OUT_OF_MEMORY_H

#include "driver/driver.h"

enum {
    REPEAT_CALL = -1
};

/* Takes the result of the thread's wrapped call, and returns its final one or REPEAT_CALL. */
int make_room_if_needed(cudaError_t result);

#endif
