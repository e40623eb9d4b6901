/* The runtime's single reference to each device's primary context. */
#ifndef RUNTIME_PRIMARY_H
#define RUNTIME_PRIMARY_H

#include "runtime/runtime.h"

/* Starts the context if it is not active. Does not change the thread's current context. */
Status primary_acquire(int ordinal, CUcontext *context);
/* Returns NULL, and creates nothing, when the context is not active. */
Status primary_if_active(int ordinal, CUcontext *context);
/* Fails with cudaErrorSetOnActiveProcess if anybody has started the device. */
Status primary_check_inactive(int ordinal);
/* Destroys the context's state and drops our reference. */
Status primary_reset(int ordinal);

#endif
