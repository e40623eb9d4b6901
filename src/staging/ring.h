/* Large copies, in either direction, which workers pass through a ring of pinned memory. */
#ifndef STAGING_RING_H
#define STAGING_RING_H

#include "staging/transfer.h"

/* Takes a transfer that holds only the engine, the box and the ordering. */
Outcome ring_copy(Transfer *transfer, const Copy *copy);

#endif
