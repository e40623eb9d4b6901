/* If the link is the limit, as when processes share it, a short staged copy only pays for its
   graph. A long one must stay staged: the driver's small chunks would wait behind other processes'
   large ones. */
#ifndef STAGING_SHARED_LINK_H
#define STAGING_SHARED_LINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SMALLEST_STAGED_ON_A_SLOW_LINK = 16 << 20,
    SLOW_UPLOAD_BYTES_PER_NS = 16,
    SLOW_DOWNLOAD_BYTES_PER_NS = 8
};

/* The lag is how long the device took to finish after the host had. */
static inline bool is_wasted_on_link(size_t size, size_t buffered, bool upload, int64_t lag_ns) {
    const int slow = upload ? SLOW_UPLOAD_BYTES_PER_NS : SLOW_DOWNLOAD_BYTES_PER_NS;
    return size < SMALLEST_STAGED_ON_A_SLOW_LINK && lag_ns > (int64_t)buffered / slow;
}

#endif
