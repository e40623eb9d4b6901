/* Decides how many workers a copy needs, and whether they are likely to get a CPU for it. */
#ifndef STAGING_STAFFING_H
#define STAGING_STAFFING_H

#include "staging/transfer.h"

int fewest_workers_that_pay(size_t size);
size_t workers_to_engage(const Transfer *transfer, int workers, bool automatic);

/* Tells later decisions how a staged copy went. */
void note_help(const Transfer *transfer, bool helped);
/* These two are for a large copy. The second may wake the workers and wait briefly for them. */
bool skips_for_crowding(Staging *staging, size_t size);
bool workers_turn_up(Staging *staging, Workers *workers, size_t size);
/* For a medium copy in a run. If it returns false, it has woken the workers for the next one. */
bool has_ready_workers(Staging *staging, Workers *workers, size_t size);

#endif
