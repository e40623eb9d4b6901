/* What the kernel can tell about a range of the program's memory, which must not wrap around. */
#ifndef OS_PAGES_H
#define OS_PAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool is_mapped(uintptr_t start, size_t size);
/* Faults the pages in with one call. Returns false where an access would raise a signal, and before
   Linux 5.14. */
bool populate(uintptr_t start, size_t size, bool write);
/* True if the program handles SIGSEGV or SIGBUS and an access may raise one, or if that cannot be
   told. It may open a file. */
bool may_reach_fault_handler(uintptr_t start, size_t size, bool write);

#endif
