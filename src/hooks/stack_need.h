/* Tells from device code whether it may use more stack than its kernels declare. The driver
   reserves only what they declare, and no query of the driver's reveals recursion. */
#ifndef HOOKS_STACK_NEED_H
#define HOOKS_STACK_NEED_H

#include <stdbool.h>

/* Takes what cuLibraryLoadData takes. Returns the name of a function that the code calls, a
   description of the code, or NULL if no need is seen. Compressed machine code cannot be examined.
 */
const char *reason_for_stack(const void *code, bool trusts_compressed);

#endif
