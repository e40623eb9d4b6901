/* memcpy, with the stores that suit whoever reads the bytes next. */
#ifndef STAGING_HOST_COPY_H
#define STAGING_HOST_COPY_H

#include <stddef.h>

typedef enum {
    FOR_THE_CACHE, /* the program is about to read them */
    FOR_MEMORY,    /* bypassing the cache saves reading each line first */
    FOR_THE_DEVICE /* which reads them from the shared cache */
} Stores;

void host_copy(char *to, const char *from, size_t size, Stores stores);
/* Makes this thread's copies so far visible to other threads and to devices. */
void host_copy_fence(void);

#endif
