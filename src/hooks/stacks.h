/* The driver reserves a stack of 1 KiB for every thread that a device can hold, which is half of an
   empty context's memory. These functions take that reservation away, and give it back. */
#ifndef HOOKS_STACKS_H
#define HOOKS_STACKS_H

#include "driver/driver.h"

/* Serialises the three functions below with whatever creates a context or sets its limit. */
void lock_stacks(void);
void unlock_stacks(void);

/* For a context that was just created. Does nothing once code has needed the stack. */
void trim_stack(CUcontext context);
/* Call it when the program ends the context, or sets its stack limit itself. */
void forget_stack(CUcontext context);
/* Gives every trimmed context the driver's default. `reason` is for the log. */
Status restore_stacks(const char *reason);

/* Needs no lock. */
bool has_trimmed_stack(void);

#endif
