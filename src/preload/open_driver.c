/* Lets the program open the driver as it always did, and gives it the front's handle. The front
   needs libcuda.so.1, which is then loaded already. */
#include "preload/open_driver.h"

#include "driver/front.h"
#include "os/settings.h"
#include "os/unhooked.h"
#include "preload/bindings.h"
#include "preload/loader.h"
#include "preload/runtime_name.h"
#include "preload/stubs.h"

#include <stdio.h>
#include <string.h>

#define DRIVER "libcuda.so.1"

__attribute__((visibility("default"))) atomic_uint cudartLiteComplaints;

/* This file lies in a folder below "preload", which lies beside the front. */
static bool find_front(char path[PATH_MAX]) {
    Dl_info own;
    const char *folder = NULL;
    if (!dladdr(DRIVER, &own))
        return false;
    for (const char *at = own.dli_fname; (at = strstr(at, "/preload/")); at++)
        folder = at;
    return folder && snprintf(path, PATH_MAX, "%.*s/" FRONT_FILE, (int)(folder - own.dli_fname),
                              own.dli_fname) < PATH_MAX;
}

void *open_loaded_driver(void) {
    return next_dlopen()(DRIVER, RTLD_LAZY | RTLD_NOLOAD);
}

/* A second driver in the process is not the one that the front would get. */
static bool goes_by_the_name(void *driver) {
    void *named = open_loaded_driver();
    if (named)
        dlclose(named);
    return named == driver;
}

void *open_front(void *driver, int mode) {
    char path[PATH_MAX];
    if (!front_is_wanted() || !goes_by_the_name(driver) ||
        !UNHOOKED_DLSYM(driver, LATEST_FRONT_EXPORT) || !find_front(path))
        return NULL;
    return next_dlopen()(path, mode & ~(RTLD_NOLOAD | RTLD_DEEPBIND));
}

/* Returns NULL if the call is to go on unchanged. Not inlined, because a local array in dlopen
   could prevent its tail call. */
__attribute__((noinline)) static void *serve(const char *file, int mode, const void *caller) {
    char path[PATH_MAX];
    /* Any file may link the driver, and start it from a constructor. */
    if (front_is_wanted())
        limit_queues_if_lean();
    if (!file || !is_driver_name(file) || is_in_driver(caller))
        return NULL;
    void *driver = next_dlopen()(as_meant_by(caller, file, path), mode & ~RTLD_GLOBAL);
    restore_bindings(false);
    if (!driver)
        return NULL;
    void *front = open_front(driver, mode);
    /* This takes the place of our reference, so that the driver is not loaded twice. */
    void *opened = front ? front : next_dlopen()(as_meant_by(caller, file, path), mode);
    dlclose(driver);
    return opened;
}

/* This must end in a tail call, because glibc takes RUNPATH and $ORIGIN from the caller. */
__attribute__((visibility("default"), no_profile_instrument_function)) void *
dlopen(const char *file, int mode) {
    void *served = serve(file, mode, __builtin_return_address(0));
    return served ? served : next_dlopen()(file, mode);
}

__attribute__((constructor)) static void serve_linked_driver(void) {
    restore_bindings(false);
    void *driver = UNHOOKED_DLSYM(RTLD_DEFAULT, "cuInit") ? open_loaded_driver() : NULL;
    if (driver && open_front(driver, RTLD_LAZY)) {
        limit_queues_if_lean();
        reveal_linked_functions();
    }
    /* Our failed lookups are not the program's errors. */
    dlerror();
}
