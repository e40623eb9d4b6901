/* The driver front, as the runtime and the launcher see it. Releases meet through this file, so
   nothing in it may change. */
#ifndef DRIVER_FRONT_H
#define DRIVER_FRONT_H

#include <stdbool.h>

/* The name by which the front needs the real driver. */
#define DRIVER_BEHIND "libcuda-behind.so.1"

typedef struct {
    void (*let_copies_launch)(void);
    bool (*read_counter)(const char *name, unsigned long long *value);
} DriverFront;

/* The front exports this. It returns NULL if the front is switched off. */
const DriverFront *cudartLiteDriverFront(void);
/* It exports this for programs that have no cudartLiteGetCounter, and it works in the same way. */
int cudartLiteGetFrontCounter(const char *name, unsigned long long *value);

#endif
