/* Looks up the runtime's error codes. */
#ifndef DRIVER_ERROR_TABLE_H
#define DRIVER_ERROR_TABLE_H

#include "driver/driver.h"

/* Both return NULL for a code that the runtime does not have. */
const char *error_name(Status status);
const char *error_text(Status status);
/* A code that only the driver has becomes cudaErrorUnknown. */
cudaError_t to_runtime_error(Status status);

#endif
