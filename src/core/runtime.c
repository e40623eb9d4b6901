#include "core/runtime.h"

#include "core/device_properties.h"
#include "core/settings.h"

#include <stdlib.h>

Runtime runtime;

static pthread_once_t start_once = PTHREAD_ONCE_INIT;
static atomic_bool started;
static Status start_status;
static _Atomic(void *) driver_library;

static void note_fork(void) {
    runtime.forked = true;
}

static Status list_devices(void) {
    int count = 0;
    TRY(driver.cuDeviceGetCount(&count));
    if (count == 0)
        return cudaErrorNoDevice;
    runtime.devices = calloc((size_t)count, sizeof *runtime.devices);
    if (!runtime.devices)
        return cudaErrorMemoryAllocation;
    /* Read now, because a forked child and an exit handler can ask when the driver cannot. */
    for (int ordinal = 0; ordinal < count; ordinal++) {
        pthread_mutex_init(&runtime.devices[ordinal].lock, NULL);
        TRY(read_device_properties(ordinal, &runtime.devices[ordinal].properties));
    }
    runtime.device_count = count;
    return cudaSuccess;
}

static Status initialise(void) {
    read_settings();
    TRY(driver_load(driver_library));
    if (pthread_atfork(NULL, NULL, note_fork) != 0)
        return cudaErrorMemoryAllocation;
    TRY(driver.cuInit(0));
    return list_devices();
}

static void start(void) {
    start_status = initialise();
    runtime.ready = start_status == 0;
    started = true;
}

Status runtime_start(void) {
    if (!started) {
        /* Outside the once: a constructor that calls us holds the loader's lock while it waits. */
        driver_library = driver_open();
        pthread_once(&start_once, start);
    }
    return start_status;
}
