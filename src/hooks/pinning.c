#include "hooks/pinning.h"

#include "driver/ranges.h"
#include "observe/counters.h"
#include "os/cpu_budget.h"
#include "os/pages.h"
#include "os/prefault.h"
#include "os/settings.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    SMALLEST_PREFAULTED = 32 << 20,
    SMALLEST_ALLOCATED = 2 << 20,
    /* The same bits mean the same for allocating. */
    PLAIN_FLAGS = CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP
};

typedef struct Allocation {
    char *memory;
    size_t size;
    struct Allocation *next;
} Allocation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Allocation *allocations;

typedef enum {
    UNKNOWN,
    REFUSED,       /* as with confidential computing */
    OTHER_ADDRESS, /* the device sees the memory elsewhere, as on WSL2 */
    SAME_ADDRESS
} Registering;

/* Tries one page, which stays registered: unregistering would synchronise the device. */
static Registering how_registering_works(void) {
    static _Atomic Registering known;
    CUdeviceptr on_device = 0;
    char *page = known == UNKNOWN ? map_for_pinning(1) : NULL;
    if (!page)
        return known;
    const Status status = driver.cuMemHostRegister(page, 1, CU_MEMHOSTREGISTER_DEVICEMAP);
    if (status != CUDA_SUCCESS)
        munmap(page, 1);
    if (status == CUDA_ERROR_NOT_SUPPORTED)
        known = REFUSED;
    if (status == CUDA_SUCCESS && driver.cuMemHostGetDevicePointer(&on_device, page, 0) == 0)
        known = on_device == (CUdeviceptr)page ? SAME_ADDRESS : OTHER_ADDRESS;
    return known;
}

static int helpers_allowed(void) {
    return settings.copy_threads == SETTING_UNSET ? usable_cpus() - 1 : settings.copy_threads;
}

/* Only anonymous memory is touched. The driver may refuse to pin a file, whose pages we would then
   have dirtied. Two pages are sampled first, since the other checks are slower. */
static bool is_worth_prefaulting(uintptr_t start, size_t size) {
    return size <= UINTPTR_MAX - start &&
           !(is_resident(start + size / 3) && is_resident(start + size / 3 * 2)) &&
           may_prefault(size) && is_pageable_range(start, size) && is_anonymous(start, size) &&
           how_registering_works() > REFUSED;
}

void pinning_prepare(void *memory, size_t size, unsigned flags) {
    int cancel_state = 0;
    if (size < SMALLEST_PREFAULTED || flags & ~PLAIN_FLAGS)
        return;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    const int helpers = helpers_allowed();
    if (helpers > 0 && is_worth_prefaulting((uintptr_t)memory, size) &&
        prefault(memory, size, helpers))
        counter_add(PIN_PREFAULTED, 1);
    pthread_setcancelstate(cancel_state, NULL);
}

static void discard(Allocation *allocation) {
    if (allocation->memory)
        munmap(allocation->memory, allocation->size);
    free(allocation);
}

static void keep(Allocation *allocation) {
    pthread_mutex_lock(&lock);
    allocation->next = allocations;
    allocations = allocation;
    pthread_mutex_unlock(&lock);
}

static bool map_and_pin(Allocation *allocation, unsigned flags) {
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    const bool fits = may_prefault(allocation->size);
    pthread_setcancelstate(cancel_state, NULL);
    allocation->memory = fits ? map_for_pinning(allocation->size) : NULL;
    if (!allocation->memory)
        return false;
    pinning_prepare(allocation->memory, allocation->size, flags);
    return driver.cuMemHostRegister(allocation->memory, allocation->size, flags) == CUDA_SUCCESS;
}

void *pinning_allocate(size_t size, unsigned flags) {
    if (!settings.fast_pinning || size < SMALLEST_ALLOCATED || flags & ~PLAIN_FLAGS ||
        how_registering_works() != SAME_ADDRESS)
        return NULL;
    pinning_collect();
    Allocation *allocation = calloc(1, sizeof *allocation);
    if (!allocation)
        return NULL;
    allocation->size = size;
    if (!map_and_pin(allocation, flags)) {
        discard(allocation);
        return NULL;
    }
    void *memory = allocation->memory;
    keep(allocation);
    counter_add(PIN_ALLOCATED, 1);
    return memory;
}

static Allocation *find(const void *memory, bool take_out) {
    if (!settings.fast_pinning)
        return NULL;
    pthread_mutex_lock(&lock);
    Allocation **link = &allocations;
    while (*link && (*link)->memory != memory)
        link = &(*link)->next;
    Allocation *found = *link;
    if (found && take_out)
        *link = found->next;
    pthread_mutex_unlock(&lock);
    return found;
}

bool pinning_owns(const void *memory) {
    return find(memory, false) != NULL;
}

bool pinning_free(void *memory, Status *status) {
    Allocation *allocation = find(memory, true);
    if (!allocation)
        return false;
    *status = driver.cuMemHostUnregister(memory);
    if (*status == CUDA_SUCCESS || *status == CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED)
        discard(allocation);
    else
        keep(allocation);
    /* Its context has ended, and the driver's own allocation would have gone with it. */
    if (*status == CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED)
        *status = CUDA_ERROR_INVALID_VALUE;
    return true;
}

void pinning_collect(void) {
    if (!settings.fast_pinning)
        return;
    pthread_mutex_lock(&lock);
    for (Allocation **link = &allocations; *link;) {
        Allocation *allocation = *link;
        if (is_unknown_to_driver((uintptr_t)allocation->memory)) {
            *link = allocation->next;
            discard(allocation);
        } else {
            link = &allocation->next;
        }
    }
    pthread_mutex_unlock(&lock);
}
