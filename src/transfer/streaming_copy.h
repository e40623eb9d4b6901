#ifndef TRANSFER_STREAMING_COPY_H
#define TRANSFER_STREAMING_COPY_H

#include <stddef.h>

/* As memcpy, but where the CPU allows it the stores bypass the cache, which saves reading each
   destination line first. They are visible to other threads and to devices on return. */
void streaming_copy(char *to, const char *from, size_t size);

#endif
