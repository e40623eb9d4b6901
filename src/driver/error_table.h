/* The runtime's error codes, with their names and our own wording. */
#ifndef DRIVER_ERROR_TABLE_H
#define DRIVER_ERROR_TABLE_H

#include "driver/driver.h"

typedef struct {
    cudaError_t code;
    const char *name;
    const char *text;
} ErrorEntry;

const ErrorEntry *find_error(Status code);
/* A code that only the driver has becomes cudaErrorUnknown. */
cudaError_t to_runtime_error(Status status);

#endif
