/* Stands before the driver functions that have no row, even those that are newer than our headers.
 */
#ifndef RECORDER_PASS_THROUGH_H
#define RECORDER_PASS_THROUGH_H

#include "driver/driver.h"

/* Returns the same for the same function. If there is no more room, that is the function itself. */
AnyFunction pass_through(const char *symbol, AnyFunction function);

#endif
