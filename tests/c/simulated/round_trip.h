#ifndef TESTS_ROUND_TRIP_H
#define TESTS_ROUND_TRIP_H

#include "check.h"

enum {
    LARGE = 9 * MIB + 5
};

/* Copies up and down on the thread's own stream, and checks the bytes. */
static inline void round_trip_on(void *device, size_t size, unsigned seed) {
    unsigned char *sent = pattern(size, seed);
    unsigned char *received = pattern(size, seed + 1);
    OK(cudaMemcpyAsync(device, sent, size, cudaMemcpyHostToDevice, cudaStreamPerThread));
    OK(cudaMemcpyAsync(received, device, size, cudaMemcpyDeviceToHost, cudaStreamPerThread));
    OK(memcmp(sent, received, size));
    free(sent);
    free(received);
}

/* It frees nothing, since a free waits for every stream. */
static inline void round_trip(size_t size, unsigned seed) {
    round_trip_on(device_memory(size), size, seed);
}

#define ROUND_TRIP_BY(route)                              \
    do {                                                  \
        const unsigned long long before = counter(route); \
        round_trip(LARGE, __LINE__);                      \
        EQUAL(counter(route), before + 2);                \
    } while (0)

#endif
