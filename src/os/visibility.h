/* Marks a name that is used all over the library, so that code reaches it without the GOT. */
#ifndef OS_VISIBILITY_H
#define OS_VISIBILITY_H

#define INTERNAL __attribute__((visibility("hidden")))

#endif
