/* What the driver front exports, besides the driver's names. */
#ifndef DRIVER_FRONT_H
#define DRIVER_FRONT_H

/* For programs that have no cudartLiteGetCounter. It works in the same way. */
int cudartLiteGetFrontCounter(const char *name, unsigned long long *value);

/* The type of cudartLiteFrontFunction, through which a preloaded stub finds its function. Returns
   NULL if the front has none. */
typedef void *FrontFunction(const char *symbol);

#endif
