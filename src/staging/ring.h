/* Runs a copy that worker threads pass through the staging buffer. */
#ifndef STAGING_RING_H
#define STAGING_RING_H

#include "staging/transfer.h"

/* The transfer must have been admitted. If it fails before the launch, it is not handled. */
Outcome ring_copy(Transfer *transfer);
/* Copies a finished download out of its lane, with the workers' help. Returns false, having copied
   nothing, if they are serving too many copies. */
bool ring_hand_over(Transfer *transfer);

#endif
