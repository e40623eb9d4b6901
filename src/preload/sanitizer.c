/* AddressSanitizer aborts unless it is the first library, though we replace no allocator. The
   launcher turns that check off in ASAN_OPTIONS. This covers a child that overwrites those. */
#include "preload/entries.h"

__attribute__((visibility("default"))) const char *__asan_default_options(void);

const char *__asan_default_options(void) {
    return ASAN_ENTRY;
}
