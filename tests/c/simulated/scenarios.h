/* Short programs to run under a fault. Each checks its bytes, and frees all that it allocated. */
#ifndef TESTS_SCENARIOS_H
#define TESTS_SCENARIOS_H

#include "check.h"

/* The test defines it. It is told of each failing call, and returns if that should be made
   again. */
void on_failure(cudaError_t error, const char *call);
/* And of the end of registration, whose failures are permanent. */
void on_registered(void);

void staged_copies(void);
void small_copies_and_waits(void);
void kernels_and_variables(void);
void devices_and_resets(void);

#endif
