/* What the driver front exports, besides the driver's names. */
#ifndef DRIVER_FRONT_H
#define DRIVER_FRONT_H

#include <stdint.h>

/* The front must not make a function appear, so it serves only a driver that has this one. */
#define LATEST_FRONT_EXPORT "cuCtxSetFlags"

/* For programs that have no cudartLiteGetCounter. It works in the same way. */
int cudartLiteGetFrontCounter(const char *name, unsigned long long *value);

/* Our runtime calls this once. */
void cudartLiteRuntimeStarts(void);

/* The type of cudartLiteFrontFunction, through which a preloaded stub finds its function. Returns
   NULL if the front has none. */
typedef void *FrontFunction(const char *symbol);

/* Only the recorder has the rest. */

/* For our runtime, round each outermost call. `function` is a constant, or NULL unless it failed.
 */
void cudartLiteRuntimeCallBegins(void);
void cudartLiteRuntimeCallEnds(const char *function, int code, const char *error);
/* For the preloaded library. A tensor that is freed has negative bytes. */
void cudartLiteTensorChanged(const void *memory, int64_t bytes, int device);
void cudartLiteTensorRefused(int64_t bytes, int device);

#endif
