/* The engine rests on behaviour that NVIDIA does not document, so each context first stages a
   private copy in each direction that it uses. */
#include "driver/streams.h"
#include "os/clock.h"
#include "staging/engine.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIZE = TEST_UNITS * UNIT
};

/* It polls, because a synchronisation would make memory pools release memory. */
static Status copy_pinned(Pool *pool, char *pinned, bool upload) {
    TRY(upload ? bare.cuMemcpyHtoDAsync(pool->scratch, pinned, SIZE, pool->stream)
               : bare.cuMemcpyDtoHAsync(pinned, pool->scratch, SIZE, pool->stream));
    Status status = CUDA_ERROR_NOT_READY;
    for (const int64_t start = now_ns(); status == CUDA_ERROR_NOT_READY && !pool->helper.closed &&
                                         is_current_context(pool->context_id);
         pause_after(now_ns() - start, PACE_SLEEP))
        status = bare.cuStreamQuery(pool->stream);
    return status;
}

static Route copy_staged(Pool *pool, char *pageable, bool upload) {
    const Box box = {SIZE, 1, 1};
    Transfer transfer = {.host_region = {(uintptr_t)pageable, SIZE, 1},
                         .box = box,
                         .ordering = ASYNC_ON(pool->stream),
                         .plan = {.device = {pool->scratch, SIZE, 1},
                                  .box = box,
                                  .first = pool->slots.shape.units,
                                  .capacity = TEST_UNITS,
                                  .chunks = 2,
                                  .upload = upload,
                                  .memory = OWN_MEMORY},
                         .job = {.workers = 1},
                         .device = pool->device,
                         .most_copies = MOST_WORKERS,
                         .dawdles = true,
                         .pool = pool};
    transfer.kept = pool_build_chain(pool, &transfer.plan);
    if (!transfer.kept)
        return BYPASS_UNAVAILABLE;
    const Route route = ring_copy(&transfer);
    chain_cache_give(&pool->chains, transfer.kept);
    return transfer.status == 0 ? route : BYPASS_UNAVAILABLE;
}

/* Only the given direction is staged. The launch holds the driver's lock, and a transfer the other
   way might wait behind other streams' work that the program's copy would not wait for. */
Route self_test(Pool *pool, bool upload) {
    char *pinned = pool->memory + ((size_t)pool->slots.shape.units + TEST_UNITS) * UNIT;
    char *pageable = malloc(SIZE);
    if (!pageable)
        return BYPASS_UNAVAILABLE;
    /* An earlier test has left other bytes on the device and in the buffer. */
    const size_t seed = (size_t)now_ns() % 251;
    for (size_t at = 0; at < SIZE; at++) {
        const char byte = (char)(at % 251 + at / 251 + seed + upload);
        pageable[at] = (char)(upload ? byte : ~byte);
        pinned[at] = (char)~pageable[at];
    }
    Route route = upload || copy_pinned(pool, pinned, true) == 0
                      ? copy_staged(pool, pageable, upload)
                      : BYPASS_UNAVAILABLE;
    if (route == RING_COPIES && upload && copy_pinned(pool, pinned, false) != 0)
        route = BYPASS_UNAVAILABLE;
    if (route == RING_COPIES && memcmp(pageable, pinned, SIZE) != 0)
        pool->device->fitness = BYPASS_SELF_TEST;
    free(pageable);
    return route == RING_COPIES ? pool->device->fitness : route;
}
