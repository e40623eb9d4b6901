/* Asks the kernel about ranges of memory, and for them. A range must not wrap around. */
#ifndef OS_PAGES_H
#define OS_PAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PAGE_TABLE_SPAN = 2 << 20 /* what one page table maps */
};

bool is_mapped(uintptr_t start, size_t size);
/* Faults the pages in with one system call. Returns false if an access would raise a signal, and
   always before Linux 5.14. */
bool populate(uintptr_t start, size_t size, bool write);
/* Faults in for writing the pages that lie wholly in the range, until that has taken this long. */
void populate_for(int64_t longest_ns, uintptr_t start, size_t size);
/* True if the page is in memory. It changes nothing, and opens a file. */
bool is_resident(uintptr_t address);
/* Faults one page in, and returns true if that was needed and took no disk read. */
bool would_fault(uintptr_t address, bool write);
/* True if the whole range is private, writable memory with no file behind it. Opens a file. */
bool is_anonymous(uintptr_t start, size_t size);
/* True if the program handles SIGSEGV or SIGBUS and accessing the range may raise one, or if that
   cannot be determined. May open a file. */
bool may_reach_fault_handler(uintptr_t start, size_t size, bool write);

/* Maps memory for the driver to pin, in huge pages if possible. Returns NULL on failure. */
char *map_for_pinning(size_t size);

#endif
