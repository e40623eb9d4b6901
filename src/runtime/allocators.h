#ifndef RUNTIME_ALLOCATORS_H
#define RUNTIME_ALLOCATORS_H

/* Replaces the driver table's allocators by ones that can use the memory of our graphs. */
void wrap_allocators(void);

#endif
