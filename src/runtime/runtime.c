#include "runtime/runtime.h"

#include "driver/quiet_probes.h"
#include "hooks/hooks.h"
#include "observe/current_call.h"
#include "observe/log.h"
#include "os/exit_hook.h"
#include "os/watchers.h"
#include "runtime/device_properties.h"
#include "runtime/diagnosis.h"

#include <dlfcn.h>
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

#define IN_FRONT(name) (__extension__(__typeof__(name) *) dlsym(driver_library, #name))

/* The call that starts the runtime began before the recorder could be told. */
static void find_front(void) {
    runtime.front_counter = IN_FRONT(cudartLiteGetFrontCounter);
    runtime.call_ends = IN_FRONT(cudartLiteRuntimeCallEnds);
    runtime.call_begins = IN_FRONT(cudartLiteRuntimeCallBegins);
    void (*tell_front)(void) = IN_FRONT(cudartLiteRuntimeStarts);
    /* A failed lookup is not the program's error. */
    dlerror();
    (tell_front ? tell_front : hooks_note_our_runtime)();
    if (runtime.call_begins && current_call.id != NO_CALL)
        runtime.call_begins();
}

/* A driver front has the hooks already, and the process should have one set of worker threads. */
static Status put_in_hooks(void) {
    find_front();
    if (runtime.front_counter)
        return cudaSuccess;
    if (!hooks_start(NULL))
        return cudaErrorMemoryAllocation;
    driver_replace(hooks_choose);
    /* What the program looks up may outlive a runtime that is linked into a plug-in. Elsewhere it
     * must not get round a denial of peer access, or the memory limit. */
    if (!(settings.denied_peers || has_memory_limit()) || code_may_be_unloaded)
        driver.cuGetProcAddress = bare.cuGetProcAddress;
    return cudaSuccess;
}

static Status initialise(void) {
    read_settings();
    const Status loaded = driver_load(driver_library);
    if (loaded == 0 && (logs(LOG_ERROR) || driver_errors_are_watched()))
        quieten_probes();
    driver = bare;
    TRY(loaded);
    TRY(put_in_hooks());
    if (settings.malloc_cache != 0)
        calls_are_wrapped = true;
    if (pthread_atfork(NULL, NULL, note_fork) != 0)
        return cudaErrorMemoryAllocation;
    limit_queues_if_lean();
    TRY(driver.cuInit(0));
    return list_devices();
}

static void start(void) {
    start_status = initialise();
    runtime.ready = start_status == 0;
    started = true;
}

const char *runtime_explain_start(void) {
    static _Atomic(char *) kept;
    char *none = NULL;
    if (runtime_start() == 0)
        return NULL;
    char *text = kept ? NULL : explain_failed_start(start_status);
    if (!atomic_compare_exchange_strong(&kept, &none, text))
        free(text);
    return kept ? kept : "there is no memory left to say why the runtime could not start";
}

static void announce(void) {
    if (logs(LOG_INFO))
        log_line("active: version " VERSION " for CUDA %d, in %s; driver version %d; devices: %d",
                 CUDART_VERSION / 1000, file_holding(&runtime), driver.version,
                 runtime.device_count);
    if (start_status != 0)
        log_line("initialisation failed, permanently: %s", runtime_explain_start());
}

Status runtime_start(void) {
    static atomic_flag announced = ATOMIC_FLAG_INIT;
    if (!started) {
        /* Not inside pthread_once: a constructor that calls us would wait there with the loader's
           lock held. */
        driver_library = driver_open();
        pthread_once(&start_once, start);
        if (logs(LOG_ERROR) && !atomic_flag_test_and_set(&announced))
            announce();
    }
    return start_status;
}

__attribute__((destructor)) static void finish_log(void) {
    if (runtime.ready)
        log_totals(!runtime.front_counter);
}
