/* Makes pinning host memory faster. */
#include "driver/ranges.h"
#include "hooks/hook.h"
#include "observe/counters.h"
#include "os/cpu_budget.h"
#include "os/pages.h"
#include "os/prefault.h"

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
    const Status status = bare.cuMemHostRegister(page, 1, CU_MEMHOSTREGISTER_DEVICEMAP);
    if (status != CUDA_SUCCESS)
        munmap(page, 1);
    if (status == CUDA_ERROR_NOT_SUPPORTED)
        known = REFUSED;
    if (status == CUDA_SUCCESS && bare.cuMemHostGetDevicePointer(&on_device, page, 0) == 0)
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

static void prepare(void *memory, size_t size, unsigned flags) {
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

HOOK(cuMemHostRegister_v2, void *memory, size_t size, unsigned flags) {
    prepare(memory, size, flags);
    return NEXT(cuMemHostRegister_v2)(memory, size, flags);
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
    prepare(allocation->memory, allocation->size, flags);
    return bare.cuMemHostRegister(allocation->memory, allocation->size, flags) == CUDA_SUCCESS;
}

/* With CUDART_LITE_FAST_PINNING, large allocations are our own mappings, registered with the
   driver. Returns false for one that is left to the driver. */
static bool allocate(void **memory, size_t size, unsigned flags) {
    if (!memory || !settings.fast_pinning || size < SMALLEST_ALLOCATED || flags & ~PLAIN_FLAGS ||
        how_registering_works() != SAME_ADDRESS)
        return false;
    collect_pinned_allocations();
    Allocation *allocation = calloc(1, sizeof *allocation);
    if (!allocation)
        return false;
    allocation->size = size;
    if (!map_and_pin(allocation, flags)) {
        discard(allocation);
        return false;
    }
    *memory = allocation->memory;
    keep(allocation);
    counter_add(PIN_ALLOCATED, 1);
    return true;
}

HOOK(cuMemHostAlloc, void **memory, size_t size, unsigned flags) {
    return allocate(memory, size, flags) ? CUDA_SUCCESS : NEXT(cuMemHostAlloc)(memory, size, flags);
}

HOOK(cuMemAllocHost_v2, void **memory, size_t size) {
    return allocate(memory, size, 0) ? CUDA_SUCCESS : NEXT(cuMemAllocHost_v2)(memory, size);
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

HOOK(cuMemHostUnregister, void *memory) {
    return find(memory, false) ? CUDA_ERROR_INVALID_VALUE : NEXT(cuMemHostUnregister)(memory);
}

HOOK(cuMemFreeHost, void *memory) {
    Allocation *allocation = find(memory, true);
    if (!allocation)
        return NEXT(cuMemFreeHost)(memory);
    const CUresult result = bare.cuMemHostUnregister(memory);
    if (result == CUDA_SUCCESS || result == CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED)
        discard(allocation);
    else
        keep(allocation);
    /* Its context has ended, and the driver's own allocation would have gone with it. */
    return result == CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED ? CUDA_ERROR_INVALID_VALUE : result;
}

void collect_pinned_allocations(void) {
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
