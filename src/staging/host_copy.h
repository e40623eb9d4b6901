/* A memcpy that picks its store instructions according to who reads the data next. */
#ifndef STAGING_HOST_COPY_H
#define STAGING_HOST_COPY_H

#include <stddef.h>

typedef enum {
    FOR_MEMORY,    /* non-temporal: avoids reading each destination line first */
    FOR_THE_DEVICE /* cached, then demoted: the device reads from the shared cache */
} Stores;

void host_copy(char *to, const char *from, size_t size, Stores stores);
/* Makes this thread's copies so far visible to other threads and to devices. */
void host_copy_fence(void);

#endif
