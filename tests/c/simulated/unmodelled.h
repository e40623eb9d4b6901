/* For calls that pass through to a driver function that the simulator does not model. */
#ifndef TESTS_UNMODELLED_H
#define TESTS_UNMODELLED_H

#include "check.h"

/* A distinct handle that nothing may dereference. */
static inline void *fake(size_t number) {
    return (void *)(0x1000 + number);
}

static inline void expect_arrival(const char *function, const size_t *arguments, size_t count) {
    const SimCall call = sim_last_unmodelled_call();
    OK(strcmp(call.function, function));
    /* The upper half of a register that holds an int is undefined. */
    for (size_t i = 0; i < count; i++)
        EQUAL(arguments[i] >> 32 ? call.arguments[i] : (unsigned)call.arguments[i], arguments[i]);
}

/* The call must succeed, and reach the driver with these as its first arguments. */
#define PASSES_ON(call, function, ...)                                          \
    do {                                                                        \
        OK(call);                                                               \
        const size_t expected[] = {__VA_ARGS__};                                \
        expect_arrival(function, expected, sizeof expected / sizeof *expected); \
    } while (0)

#define AT(pointer) ((size_t)(pointer))

#endif
