#include "transfer/small_download.h"

#include "core/counters.h"
#include "core/settings.h"
#include "transfer/payback.h"
#include "transfer/pinned_pool.h"
#include "transfer/polling.h"
#include "transfer/ranges.h"
#include "transfer/streams.h"
#include "transfer/unobserved.h"

#include <string.h>

enum {
    BUFFER_COUNT = 8,
    PAGE = 4096,
    REMEMBERED_PAGES = 256
};

static PinnedPool buffers = PINNED_POOL(BUFFER_COUNT, LARGEST_SMALL_DOWNLOAD);
/* Pinning the buffers takes about as long as they save on this many copies. */
static Payback traffic = {.price = 256};

/* Asking the driver would slow a queued copy to pinned memory by a twentieth, so pages that it knew
   are remembered. If that goes stale, the driver merely has a copy that we could have sped up. */
static bool is_pageable(uintptr_t address) {
    static _Atomic uintptr_t known_pages[REMEMBERED_PAGES];
    const uintptr_t page = address / PAGE;
    if (page == 0 || known_pages[page % REMEMBERED_PAGES] == page)
        return false;
    if (is_unknown_to_driver(address))
        return true;
    atomic_store_explicit(&known_pages[page % REMEMBERED_PAGES], page, memory_order_relaxed);
    return false;
}

char *small_download_begin(const void *to, const void *from, CUstream stream) {
    if (!is_pageable((uintptr_t)to) || !is_on_device((uintptr_t)from))
        return NULL;
    const int setting = early_copy_threads_setting();
    if (setting == 0 || may_be_capturing(stream) || reads_host_memory_coherently() ||
        (setting == SETTING_UNSET && !payback_add(&traffic, 1)))
        return NULL;
    if (!pool_pin(&buffers)) {
        payback_restart(&traffic);
        return NULL;
    }
    const int buffer = pool_take(&buffers);
    return buffer == NO_BUFFER ? NULL : pool_buffer(&buffers, buffer);
}

static Status poll_to_the_end(CUstream stream) {
    CUcontext context = NULL;
    Status status = poll_stream_briefly(stream);
    if (status != CUDA_ERROR_NOT_READY)
        return status;
    TRY(push_context_of(stream, &context));
    status = poll_marker(stream, pace_of_context(), BRIEF_WAIT_NS);
    pop_context();
    return status;
}

Status small_download_await(CUstream stream) {
    Observed observed;
    if (begin_unobserved(&observed) != 0)
        return driver.cuStreamSynchronize(stream);
    /* The device must be done with the buffer even if polling failed for want of an event. */
    Status status = poll_to_the_end(stream);
    if (status != 0)
        status = driver.cuStreamSynchronize(stream);
    end_unobserved(&observed);
    return status;
}

Status small_download_end(char *buffer, void *to, size_t size, Status status) {
    if (status == 0) {
        memcpy(to, buffer, size);
        counter_add(SMALL_DOWNLOADS, 1);
    }
    pool_give(&buffers, (int)((buffer - buffers.memory) / LARGEST_SMALL_DOWNLOAD));
    return status;
}

void small_downloads_close(void) {
    pool_close(&buffers);
}
