/* Lets a test turn LeakSanitizer off. Include this in one file of a program. */
#ifndef TESTS_LEAK_CHECK_H
#define TESTS_LEAK_CHECK_H

#include <stdbool.h>

/* A forked child sets this, because it cannot reach what the parent's other threads held. */
static bool skips_leak_check;

#ifdef __cplusplus
extern "C" int __lsan_is_turned_off(void);
#endif

int __lsan_is_turned_off(void) {
    return skips_leak_check;
}

#endif
