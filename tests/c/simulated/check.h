/* Tests of what one real GPU cannot show. Each case runs in a process of its own, so it may shape
   the simulated driver through the environment before its first call. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include "cudart_lite.h"
#include "sim.h"

#include <stdlib.h>
#include <string.h>

void register_case(const char *name, void (*body)(void));
_Noreturn void fail(long long actual, long long expected, const char *text, const char *file,
                    int line);

static inline void check_equal(long long actual, long long expected, const char *text,
                               const char *file, int line) {
    if (actual != expected)
        fail(actual, expected, text, file, line);
}

#define CASE(name)                                                   \
    static void name(void);                                          \
    __attribute__((constructor)) static void register_##name(void) { \
        register_case(#name, name);                                  \
    }                                                                \
    static void name(void)

#define EQUAL(actual, expected) \
    check_equal((long long)(actual), (long long)(expected), #actual, __FILE__, __LINE__)
#define OK(call) EQUAL(call, 0)
#define TRUE(condition) EQUAL(!!(condition), 1)

enum {
    MIB = 1 << 20,
    SKIPPED = 77 /* as an exit status */
};

void set_number(const char *variable, int value);
void in_thread(void (*body)(void));
/* The child must exit with status 0. */
void in_child(void (*body)(void));
CUcontext current_context(void);
int current_device(void);
void *device_memory(size_t size);
unsigned char *pattern(size_t size, unsigned seed);
size_t heap_in_use(void);
unsigned long long counter(const char *name);

/* Holds the stream until the gate is opened. */
void close_gate(cudaStream_t stream);
void open_gate(void);

#endif
