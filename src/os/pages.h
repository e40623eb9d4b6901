/* Asks the kernel about a range of the program's memory. The range must not wrap around. */
#ifndef OS_PAGES_H
#define OS_PAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool is_mapped(uintptr_t start, size_t size);
/* Faults the pages in with one system call. Returns false if an access would raise a signal, and
   always before Linux 5.14. */
bool populate(uintptr_t start, size_t size, bool write);
/* True if the program handles SIGSEGV or SIGBUS and accessing the range may raise one, or if that
   cannot be determined. May open a file. */
bool may_reach_fault_handler(uintptr_t start, size_t size, bool write);

#endif
