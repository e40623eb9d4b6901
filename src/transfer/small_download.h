/* Small copies from a device to pageable memory, which are quicker by way of a pinned buffer. */
#ifndef TRANSFER_SMALL_DOWNLOAD_H
#define TRANSFER_SMALL_DOWNLOAD_H

#include "driver/driver.h"

enum {
    LARGEST_SMALL_DOWNLOAD = 256 << 10
};

/* Gives a buffer for the device to write in place of `to`, or null if the driver should have the
   copy as it is.  */
char *small_download_begin(const void *to, const void *from, CUstream stream);
/* Waits for a copy that was only queued. */
Status small_download_await(CUstream stream);
/* Gives the buffer back, and first hands its bytes on if the status is success. */
Status small_download_end(char *buffer, void *to, size_t size, Status status);

void small_downloads_close(void);

#endif
