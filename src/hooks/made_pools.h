/* No query gives a pool's device, so those that the program creates are listed. */
#ifndef HOOKS_MADE_POOLS_H
#define HOOKS_MADE_POOLS_H

#include "driver/driver.h"

enum {
    UNSEEN_DEVICE = -1,
    ON_THE_HOST = -2
};

static inline int device_at(CUmemLocation location) {
    return location.type != CU_MEM_LOCATION_TYPE_DEVICE ? ON_THE_HOST
           : location.id < 0                            ? UNSEEN_DEVICE
                                                        : location.id;
}

/* Returns false for a pool that is neither listed nor a device's default one. */
bool find_owner_of_pool(CUmemoryPool pool, int *owner);
/* For the device's default pool and its listed ones. */
size_t reserved_by_pools(int device, bool trims);
/* Returns 0 if the driver fails. */
size_t attribute_of(CUmemoryPool pool, CUmemPool_attribute attribute);

#endif
