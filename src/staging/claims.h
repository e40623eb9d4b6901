/* Keeps downloads off host memory that a direct upload is reading. The driver's lock does that for
   its own copies and for graphs, but is not held while such an upload fills its buffer. */
#ifndef STAGING_CLAIMS_H
#define STAGING_CLAIMS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef unsigned Claim; /* 0 is none */

/* Until this is called, downloads claim nothing, and so write no shared memory. */
void claims_begin(void);
/* Waits for uploads that are reading the range. After a millisecond it breaks their claims. */
Claim claim_destination(uintptr_t start, size_t size);
/* Never waits. Returns 0 if a download may be writing to the range. */
Claim claim_source(uintptr_t start, size_t size);
bool claim_is_broken(Claim source);
/* Accepts 0. */
void claim_release(Claim claim);

#endif
