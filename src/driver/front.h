/* The driver front, as the runtime and the launcher see it. */
#ifndef DRIVER_FRONT_H
#define DRIVER_FRONT_H

#include <stdbool.h>

/* The name by which the front needs the real driver. */
#define DRIVER_BEHIND "libcuda-behind.so.1"

/* The front exports this. It returns false if a setting switches the front off. */
bool cudartLiteFrontIsOn(void);
/* It exports this for programs that have no cudartLiteGetCounter, and it works in the same way. */
int cudartLiteGetFrontCounter(const char *name, unsigned long long *value);

#endif
