/* Faults memory in from several threads. The driver pins memory ten times as fast if the pages are
   already there. */
#ifndef OS_PREFAULT_H
#define OS_PREFAULT_H

#include <stdbool.h>
#include <stddef.h>

/* False if faulting this much in could exhaust memory, where the driver might have refused. */
bool may_prefault(size_t size);
/* Returns false, having done nothing, unless more threads than the caller can take part. They have
   ended when it returns. Cancellation must be disabled. */
bool prefault(char *start, size_t size, int most_helpers);

#endif
