#ifndef TRANSFER_ORDERING_H
#define TRANSFER_ORDERING_H

#include "driver/driver.h"

/* Where a copy or fill is queued, and whether the call is of the blocking form. */
typedef struct {
    cudaStream_t stream;
    bool blocking;
} Ordering;

#define BLOCKING_LEGACY ((Ordering){cudaStreamLegacy, true})
#define BLOCKING_PER_THREAD ((Ordering){cudaStreamPerThread, true})
#define ASYNC_ON(stream) ((Ordering){stream, false})

/* Calls the blocking driver function for the right default stream, or the asynchronous one. */
#define ORDERED(ordering, blocking_function, async_function, ...)                              \
    (!(ordering).blocking ? driver.async_function(__VA_ARGS__, (ordering).stream)              \
     : (ordering).stream == cudaStreamPerThread ? driver.blocking_function##_ptds(__VA_ARGS__) \
                                                : driver.blocking_function(__VA_ARGS__))

#endif
