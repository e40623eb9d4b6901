/* Runs an admitted copy through the staging buffer. */
#ifndef STAGING_RING_H
#define STAGING_RING_H

#include "staging/transfer.h"

Outcome ring_copy(Transfer *transfer);

#endif
