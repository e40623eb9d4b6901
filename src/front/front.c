#include "front/front.h"

#include "driver/front.h"
#include "driver/quiet_probes.h"
#include "front/overrides.h"
#include "hooks/lean.h"
#include "observe/counters.h"
#include "observe/log.h"
#include "os/watchers.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

static PFN_cuDriverGetVersion_v2020 get_version;
static atomic_bool started, on;
static _Atomic(Staging *) staging;

static bool is_wanted(void) {
    return !disable_setting() && driver_front_setting();
}

static bool real_file_of(const void *address, char path[PATH_MAX]) {
    Dl_info info;
    return dladdr(address, &info) && realpath(info.dli_fname, path);
}

__attribute__((constructor)) static void announce(void) {
    char front[PATH_MAX];
    char behind[PATH_MAX];
    get_version = __extension__(PFN_cuDriverGetVersion_v2020) driver_symbol("cuDriverGetVersion");
    if (logs(LOG_INFO) && is_wanted() && real_file_of(&on, front) &&
        real_file_of(driver_symbol("cuInit"), behind))
        log_line("driver front active: version " VERSION ", in %s; the driver is %s", front,
                 behind);
}

/* Now, because the front does not see cuInit. */
__attribute__((constructor)) static void limit_queues(void) {
    if (early_lean_setting() && is_wanted())
        lean_limit_queues();
}

__attribute__((destructor)) static void finish_log(void) {
    if (on)
        log_totals(true);
}

static void note_fork(void) {
    on = false;
}

static void start(void) {
    if (is_wanted() && driver_load_from(get_version, look_up_real) == 0 &&
        pthread_atfork(NULL, NULL, note_fork) == 0) {
        read_settings();
        if (driver_errors_are_watched())
            quieten_probes();
        if (settings.lean)
            lean_wrap_driver();
        on = true;
    }
    started = true;
}

bool front_is_on(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!started && get_version)
        pthread_once(&once, start);
    return on;
}

bool front_has_started(void) {
    return started;
}

/* It does not start the front for nothing, since a program may set the other variables later. */
bool front_is_lean(void) {
    return (started || early_lean_setting()) && front_is_on() && settings.lean;
}

bool override_is_on(int flags) {
    if (!(flags & (FOR_LEAN | FOR_WAITS)))
        return front_is_on();
    return (flags & FOR_LEAN && front_is_lean()) ||
           (flags & FOR_WAITS && front_makes_waits_sleep());
}

bool front_makes_waits_sleep(void) {
    return front_is_on() && settings.wait != WAIT_SPIN;
}

static void create_staging(void) {
    int count = 0;
    if (driver.cuDeviceGetCount(&count) == CUDA_SUCCESS)
        staging = staging_create(count);
}

/* Without a live context the driver has an error to report. */
Staging *front_staging(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    ContextId context = 0;
    if (!front_is_on() || driver.cuCtxGetId(NULL, &context) != CUDA_SUCCESS)
        return NULL;
    pthread_once(&once, create_staging);
    return staging;
}

Staging *front_staging_if_started(void) {
    return on ? staging : NULL;
}

bool cudartLiteFrontIsOn(void) {
    return front_is_on();
}

int cudartLiteGetFrontCounter(const char *name, unsigned long long *value) {
    return name && value && counter_read(name, value) ? cudaSuccess : cudaErrorInvalidValue;
}
