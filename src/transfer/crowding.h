/* Notices when the workers get no CPU. Alone, the caller is slower than the driver on copies that
   fit a large cache, so those then go round the ring, for longer after each try that finds no help.
 */
#ifndef TRANSFER_CROWDING_H
#define TRANSFER_CROWDING_H

#include <stdbool.h>
#include <stddef.h>

void note_ring_copy(size_t size, size_t moved_by_caller);
/* Counts the copy as skipped, if it should be. */
bool skip_for_crowding(size_t size);

#endif
