/* Small downloads to pageable memory, which are faster through a pinned buffer. */
#ifndef STAGING_SMALL_DOWNLOAD_H
#define STAGING_SMALL_DOWNLOAD_H

#include "staging/transfer.h"

/* A cheap filter that rejects most other small copies without calling the driver. */
bool may_be_small_download(Staging *staging, const Copy *copy);
/* `transfer` needs only its `staging`, its boxes and its `ordering` filled in. */
Outcome small_download(Transfer *transfer, const Copy *copy);
/* The same for a download that was admitted as a medium copy. */
Outcome small_download_with_help(Transfer *transfer);

#endif
