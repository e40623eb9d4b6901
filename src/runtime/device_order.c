#include "runtime/device_order.h"

#include <stdlib.h>
#include <string.h>

/* Few threads set a list, so it lives on the heap, ended by -1, rather than in thread storage. */
static pthread_key_t list_key;
static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static atomic_bool key_exists;

static void create_key(void) {
    key_exists = pthread_key_create(&list_key, free) == 0;
}

Status set_device_order(const int *devices, int count) {
    int *list = NULL;
    pthread_once(&key_once, create_key);
    if (!key_exists)
        return cudaErrorMemoryAllocation;
    if (count > 0) {
        list = calloc((size_t)count + 1, sizeof *list);
        if (!list)
            return cudaErrorMemoryAllocation;
        memcpy(list, devices, (size_t)count * sizeof *list);
        list[count] = -1;
    }
    int *previous = pthread_getspecific(list_key);
    const bool stored = pthread_setspecific(list_key, list) == 0;
    free(stored ? previous : list);
    return stored ? cudaSuccess : cudaErrorMemoryAllocation;
}

int device_by_rank(int rank) {
    const int *list = key_exists ? pthread_getspecific(list_key) : NULL;
    if (list)
        return list[rank];
    return rank < runtime.device_count ? rank : -1;
}
