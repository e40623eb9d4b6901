#ifndef DRIVER_ORDERING_H
#define DRIVER_ORDERING_H

#include "driver/driver.h"

/* Where a copy or fill is queued, and whether the call is of the blocking form. */
typedef struct {
    CUstream stream;
    bool blocking;
} Ordering;

#define BLOCKING_LEGACY ((Ordering){CU_STREAM_LEGACY, true})
#define BLOCKING_PER_THREAD ((Ordering){CU_STREAM_PER_THREAD, true})
#define ASYNC_ON(stream) ((Ordering){stream, false})

/* What a stream argument means to a per-thread variant. */
static inline CUstream per_thread(CUstream stream) {
    return stream ? stream : CU_STREAM_PER_THREAD;
}

/* Calls the blocking driver function for the right default stream, or the asynchronous one. */
#define ORDERED(ordering, blocking_function, async_function, ...)                               \
    (!(ordering).blocking ? driver.async_function(__VA_ARGS__, (ordering).stream)               \
     : (ordering).stream == CU_STREAM_PER_THREAD ? driver.blocking_function##_ptds(__VA_ARGS__) \
                                                 : driver.blocking_function(__VA_ARGS__))

#endif
