#ifndef HOOKS_LIMIT_GRAPHS_H
#define HOOKS_LIMIT_GRAPHS_H

#include "driver/driver.h"

/* The graphs that were instantiated in a context end with it. */
void withdraw_promises_of(CUcontext context);

#endif
