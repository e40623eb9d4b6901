/* Large uploads and downloads, which worker threads pass through a pinned staging buffer. */
#ifndef STAGING_RING_H
#define STAGING_RING_H

#include "staging/transfer.h"

/* `transfer` needs only its `staging`, its boxes and its `ordering` filled in. */
Outcome ring_copy(Transfer *transfer, const Copy *copy);

#endif
