/* Decides which large and medium copies are staged, and sets up what they need. Any copy that is
   unusual falls back to the driver, so its result matches NVIDIA's runtime by construction. */
#ifndef STAGING_ADMISSION_H
#define STAGING_ADMISSION_H

#include "staging/transfer.h"

/* In these two, `transfer` needs only its `staging`, its boxes and its `ordering` filled in. If the
   copy is admitted, they fill in the rest, up to the pool. */

/* Returns ROUTE_RING, or the reason for falling back. */
Route admit_large_copy(Transfer *transfer, const Copy *copy);
bool admit_medium_copy(Transfer *transfer, const Copy *copy);
/* A cheap filter, for before admit_medium_copy. It wakes the workers if a run has begun. */
bool may_be_medium_copy(Staging *staging, const Copy *copy);

/* Tells later decisions whether the copy needed a new graph. */
void note_graph(const Transfer *transfer);

#endif
