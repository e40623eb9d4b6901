#include "staging/staging.h"

#include "os/clock.h"
#include "staging/admission.h"
#include "staging/ring.h"
#include "staging/slots.h"

#include <sys/mman.h>

/* Present only in a program built with LeakSanitizer. */
__attribute__((weak)) void __lsan_register_root_region(const void *start, size_t size);

static size_t size_for(int device_count) {
    return sizeof(Staging) + (size_t)device_count * sizeof(StagingDevice);
}

/* Uses mmap, so that the many pages a program never touches cost nothing. */
Staging *staging_create(int device_count, WorkerSettings settings) {
    Staging *staging = mmap(NULL, size_for(device_count), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (staging == MAP_FAILED)
        return NULL;
    /* LeakSanitizer does not scan mappings, and would report what this one points to as leaks. */
    if (__lsan_register_root_region)
        __lsan_register_root_region(staging, size_for(device_count));
    staging->settings = settings;
    staging->device_count = device_count;
    threads_init(&staging->threads);
    pthread_mutex_init(&staging->workers_lock, NULL);
    for (int ordinal = 0; ordinal < device_count; ordinal++) {
        StagingDevice *device = &staging->devices[ordinal];
        device->staging = staging;
        device->ordinal = ordinal;
        helper_init(&device->helper);
    }
    return staging;
}

static Outcome large_copy(Transfer *transfer, const Copy *copy) {
    const Route route = admit_large_copy(transfer, copy);
    return route == ROUTE_RING ? ring_copy(transfer) : (Outcome){.route = route};
}

/* No counter records why a medium copy fell back. */
static Outcome medium_copy(Transfer *transfer, const Copy *copy) {
    Outcome outcome = admit_medium_copy(transfer, copy) ? ring_copy(transfer) : (Outcome){0};
    const bool small = !transfer->upload && copy->box.width == SMALLEST_MEDIUM_COPY;
    outcome.route = outcome.route != ROUTE_RING ? ROUTE_UNCOUNTED
                    : small                     ? ROUTE_SMALL_DOWNLOAD
                                                : ROUTE_MEDIUM;
    return outcome;
}

/* Disables cancellation: a copy is not a cancellation point, and a thread cancelled during one
   would never release its slots. */
Outcome staging_copy(Staging *staging, const Copy *copy) {
    const size_t size = volume_of(copy->box);
    const bool large = size >= SMALLEST_RING_COPY;
    if (!large && (size < SMALLEST_MEDIUM_COPY || !may_be_medium_copy(staging, copy)))
        return (Outcome){0};
    Transfer transfer = {
        .staging = staging, .box = copy->box, .device_box = copy->box, .ordering = copy->ordering};
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    const Outcome outcome = large ? large_copy(&transfer, copy) : medium_copy(&transfer, copy);
    transfer_end(&transfer);
    if (outcome.handled)
        copy_run_note_staged(&staging->run, size, transfer.was_set_up, now_ns());
    pthread_setcancelstate(cancel_state, NULL);
    return outcome;
}

static bool lock_device(StagingDevice *device) {
    for (int i = 0; i < CONTEXTS_PER_DEVICE; i++)
        if (!slots_lock(&device->pools[i]))
            return false;
    return helper_close(&device->helper);
}

/* The Staging struct is not freed. At exit another thread may be starting a copy, and must find
   every slot taken. */
void staging_close(Staging *staging) {
    StagingDevice *const end = staging->devices + staging->device_count;
    for (StagingDevice *device = staging->devices; device < end; device++)
        if (!lock_device(device))
            return;
    for (StagingDevice *device = staging->devices; device < end; device++)
        workers_stop(&device->own_workers);
    threads_join(&staging->threads);
    cpu_budget_close();
    for (StagingDevice *device = staging->devices; device < end; device++)
        for (int i = 0; i < CONTEXTS_PER_DEVICE; i++)
            pool_release(&device->pools[i]);
}
