/* The library whose handle a program gets when it opens the driver. It exports the hooks, and needs
   the driver, in which every other name is found. */
#include "front/front.h"

#include "driver/front.h"
#include "driver/quiet_probes.h"
#include "observe/counters.h"
#include "observe/log.h"
#include "os/unhooked.h"
#include "os/watchers.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static atomic_bool is_on;

void *driver_symbol(const char *symbol) {
    /* Not a tail call, since RTLD_NEXT starts from the file that makes it. */
    void *volatile found = UNHOOKED_DLSYM(RTLD_NEXT, symbol);
    return found;
}

CUresult missing_function(void) {
    return CUDA_ERROR_NOT_FOUND;
}

static bool real_file_of(const void *address, char path[PATH_MAX]) {
    Dl_info info;
    return dladdr(address, &info) && realpath(info.dli_fname, path);
}

__attribute__((constructor)) static void announce(void) {
    char front[PATH_MAX];
    char behind[PATH_MAX];
    if (logs(LOG_INFO) && real_file_of(&is_on, front) &&
        real_file_of(driver_symbol("cuInit"), behind))
        log_line("driver front active: version " VERSION ", in %s; the driver is %s", front,
                 behind);
}

__attribute__((destructor)) static void finish_log(void) {
    if (is_on)
        log_totals(true);
}

/* A program may keep a function after it has closed the handle, and our threads run on. */
static bool stay_loaded(void) {
    Dl_info own;
    return dladdr(&is_on, &own) && dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

#define IN_DRIVER(type, symbol) (__extension__(type) driver_symbol(symbol))

static bool switch_on(void) {
    if (driver_load_from(IN_DRIVER(PFN_cuDriverGetVersion_v2020, "cuDriverGetVersion"),
                         IN_DRIVER(PFN_cuGetProcAddress_v12000, "cuGetProcAddress_v2")) != 0 ||
        !stay_loaded())
        return false;
    read_settings();
    if (driver_errors_are_watched())
        quieten_probes();
    if (!hooks_start(driver_symbol))
        return false;
    if (add_recording_layer)
        add_recording_layer();
    return true;
}

/* This runs inside dlsym, so it always takes our lock after the loader's. A driver that looks up
   its own names meanwhile comes back here, and gets its own functions. */
static void start(void) {
    static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    static bool begun;
    if (is_on)
        return;
    pthread_mutex_lock(&lock);
    if (!begun) {
        begun = true;
        is_on = switch_on();
    }
    pthread_mutex_unlock(&lock);
}

bool front_is_on(void) {
    start();
    return is_on;
}

/* Never NULL, which would be a failure of dlsym with no message. That crashes Python. */
AnyFunction offered_function(Row row) {
    const AnyFunction function =
        front_is_on() ? offered_functions[row] : IN_DRIVER(AnyFunction, symbol_of_row(row));
    return function ? function : (AnyFunction)missing_function;
}

HOOKED_FUNCTIONS(EXPORT)

static void *function_by_symbol(const char *symbol) {
    for (Row row = 0; is_on && row < ROW_COUNT; row++)
        if (strcmp(symbol, symbol_of_row(row)) == 0)
            return __extension__(void *) offered_functions[row];
    return is_on && unlisted_function ? __extension__(void *) unlisted_function(symbol) : NULL;
}

__attribute__((used)) static FrontFunction *choose_function_by_symbol(void) {
    start();
    return function_by_symbol;
}

FrontFunction cudartLiteFrontFunction __attribute__((ifunc("choose_function_by_symbol")));

void cudartLiteRuntimeStarts(void) {
    hooks_note_our_runtime();
}

int cudartLiteGetFrontCounter(const char *name, unsigned long long *value) {
    return name && value && counter_read(name, value) ? cudaSuccess : cudaErrorInvalidValue;
}
