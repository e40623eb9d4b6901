#include "preload/replaced.h"

#include "driver/replaced_runtime.h"
#include "os/unhooked.h"
#include "preload/loader.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static _Atomic(char *) opened_file;
static _Atomic(const void *) opener;

bool runtime_was_asked_for(void) {
    return opened_file || opener || examine_loaded_files().first_user;
}

/* The first runtime to be loaded would have served every later request for its soname. */
void note_opened_file(const char *path) {
    char *none = NULL;
    if (runtime_was_asked_for())
        return;
    char *kept = realpath(path, NULL);
    if (!atomic_compare_exchange_strong(&opened_file, &none, kept))
        free(kept);
}

void note_opener(const void *caller) {
    const void *none = NULL;
    atomic_compare_exchange_strong(&opener, &none, caller);
}

/* The caller closes it again, so that it never serves the program. */
static void *open_replaced(void) {
    char found[PATH_MAX];
    const Loaded loaded = examine_loaded_files();
    if (!opened_file && !find_library(loaded.needed ? loaded.needed : SONAME,
                                      file_at(loaded.needed ? loaded.first_user : opener), found))
        return NULL;
    return next_dlopen()(opened_file ? opened_file : found, RTLD_LAZY | RTLD_LOCAL);
}

/* A process may also hold a static cudart-lite, or one of the other major. */
static bool is_replacement(const void *address) {
    Dl_info info;
    return dladdr(address, &info) && strcmp(info.dli_fname, answering_runtime()) == 0;
}

static int version_of(void *runtime) {
    int version = 0;
    if (UNHOOKED_DLSYM(runtime, "cudartLiteGetCounter"))
        return REPLACED_NOTHING;
    int (*get_version)(int *) =
        __extension__(int (*)(int *)) UNHOOKED_DLSYM(runtime, "cudaRuntimeGetVersion");
    return get_version && get_version(&version) == 0 && version / 1000 == MAJOR ? version
                                                                                : REPLACED_UNKNOWN;
}

int cudartLiteReplacedVersion(const void *asker) {
    static atomic_int known = REPLACED_UNKNOWN;
    if (!is_replacement(asker))
        return REPLACED_NOTHING;
    void *replaced = known == REPLACED_UNKNOWN ? open_replaced() : NULL;
    if (replaced) {
        known = version_of(replaced);
        dlclose(replaced);
    }
    /* Our failed searches are not the program's errors. */
    dlerror();
    return known;
}

void *cudartLiteOpenDriverOfReplaced(const void *asker) {
    char path[PATH_MAX];
    void *replaced = is_replacement(asker) ? open_replaced() : NULL;
    if (!replaced)
        return NULL;
    const bool found = find_library("libcuda.so.1", replaced, path);
    dlclose(replaced);
    return found ? next_dlopen()(path, RTLD_NOW | RTLD_LOCAL) : NULL;
}
