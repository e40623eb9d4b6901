/* Start-up, and what happens at the start of every call. */
#include "model.h"

#include <stdatomic.h>

pthread_mutex_t big_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t progress = PTHREAD_COND_INITIALIZER;
int device_count;

_Atomic CUresult driver_state = CUDA_ERROR_NOT_INITIALIZED;
static bool forked;

typedef struct {
    char name[64];
    unsigned calls;
    unsigned trigger; /* the value of `calls` at which the next two apply */
    CUresult error;
    void (*action)(void);
} Tally;

static Tally any;
static const char *failed_function;

static Tally *tally_for(const char *function) {
    enum {
        TALLIES = 1024
    };
    static Tally tallies[TALLIES];
    const size_t length = strcspn(function, "_");
    size_t at = 0;
    for (size_t i = 0; i < length; i++)
        at = at * 31 + (size_t)function[i];
    for (;; at++) {
        Tally *tally = &tallies[at % TALLIES];
        if (!tally->name[0])
            memcpy(tally->name, function, length);
        if (strncmp(tally->name, function, length) == 0 && !tally->name[length])
            return tally;
    }
}

static bool driver_locked;

/* These touch only the calling thread's state, or an event's. */
static bool needs_no_lock(const char *function) {
    return strstr(function, "Current") || strstr(function, "cuThreadExchange") ||
           strstr(function, "cuEventSynchronize");
}

void sim_lock_driver(bool locked) {
    LOCKED();
    driver_locked = locked;
    pthread_cond_broadcast(&progress);
}

CUresult begin_call(const char *function) {
    pthread_mutex_lock(&big_lock);
    if (!function)
        return CUDA_SUCCESS;
    while (driver_locked && !needs_no_lock(function))
        pthread_cond_wait(&progress, &big_lock);
    Tally *tally = tally_for(function);
    tally->calls++;
    if (any.trigger && ++any.calls == any.trigger) {
        failed_function = tally->name;
        return any.error;
    }
    if (tally->calls != tally->trigger)
        return driver_state;
    void (*action)(void) = tally->action;
    if (!action)
        return tally->error;
    pthread_mutex_unlock(&big_lock);
    action();
    pthread_mutex_lock(&big_lock);
    return driver_state;
}

void end_call(const CUresult *begun) {
    (void)begun;
    pthread_mutex_unlock(&big_lock);
}

static void arm(const char *function, unsigned spared, CUresult error, void (*action)(void)) {
    LOCKED();
    Tally *tally = tally_for(function);
    tally->trigger = tally->calls + spared + 1;
    tally->error = error;
    tally->action = action;
}

void sim_fail(const char *function, unsigned spared, CUresult error) {
    arm(function, spared, error, NULL);
}

void sim_fail_any(unsigned spared, CUresult error) {
    LOCKED();
    any = (Tally){.trigger = error ? spared + 1 : 0, .error = error};
    failed_function = NULL;
}

const char *sim_failed_function(void) {
    LOCKED();
    return failed_function;
}

void sim_intercept(const char *function, unsigned spared, void (*action)(void)) {
    arm(function, spared, CUDA_SUCCESS, action);
}

unsigned sim_calls(const char *function) {
    LOCKED();
    return tally_for(function)->calls;
}

int setting(const char *name, int fallback) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 0) : fallback;
}

void *new_zeroed(size_t size) {
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

static void shut_down(void) {
    driver_state = CUDA_ERROR_DEINITIALIZED;
}

static void enter_child(void) {
    big_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    forked = true;
    driver_state = CUDA_ERROR_NOT_INITIALIZED;
}

CUresult cuInit(unsigned flags) {
    LOCKED_AS(__func__);
    VALID(flags == 0);
    if (begun != CUDA_ERROR_NOT_INITIALIZED || forked)
        return begun;
    TRY((CUresult)setting("SIM_INIT_ERROR", CUDA_SUCCESS));
    device_count = setting("SIM_DEVICES", 1);
    NEED(device_count > 0 && device_count <= MAX_DEVICES, NO_DEVICE);
    NEED(atexit(shut_down) == 0 && pthread_atfork(NULL, NULL, enter_child) == 0, OUT_OF_MEMORY);
    driver_state = CUDA_SUCCESS;
    return CUDA_SUCCESS;
}

int driver_version(void) {
    return setting("SIM_DRIVER_VERSION", 13000);
}

CUresult cuDriverGetVersion(int *version) {
    *version = driver_version();
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **text) {
    *text = error == CUDA_ERROR_OUT_OF_MEMORY     ? "the simulated device is full"
            : error == CUDA_ERROR_ILLEGAL_ADDRESS ? "a simulated fault"
                                                  : NULL;
    return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

/* There are no private tables, which NVIDIA's runtime must be told before it uses one. */
CUresult cuGetExportTable(const void **table, const CUuuid *id) {
    VALID(table && id);
    *table = NULL;
    return CUDA_ERROR_NOT_FOUND;
}

CUresult cuProfilerStart(void) {
    ENTER_CONTEXT();
    return CUDA_SUCCESS;
}

CUresult cuProfilerStop(void) {
    ENTER_CONTEXT();
    return CUDA_SUCCESS;
}
