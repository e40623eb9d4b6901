/* Small copies from a device to pageable memory, which are quicker by way of a pinned buffer. */
#ifndef STAGING_SMALL_DOWNLOAD_H
#define STAGING_SMALL_DOWNLOAD_H

#include "staging/transfer.h"

/* A quick look, which turns most other small copies away without asking the driver. */
bool may_be_small_download(Staging *staging, const Copy *copy);
/* Takes a transfer that holds only the engine, the box and the ordering. */
Outcome small_download(Transfer *transfer, const Copy *copy);

#endif
