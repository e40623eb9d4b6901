#include "preload/replaced.h"

#include "driver/replaced_runtime.h"
#include "os/unhooked.h"
#include "preload/loader.h"
#include "preload/relocations.h"
#include "preload/runtime_name.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Atomic(char *) opened_file;
static _Atomic(const void *) opener;

/* SONAME itself would match this library. ld.so.cache compares numbers by value, so it finds the
   same entry when the number has a leading zero. */
static bool find_in_cache(const char *name, char path[PATH_MAX]) {
    const char *spelling = strcmp(name, SONAME) == 0 ? WITH_NUMBER("libcudart.so.0", MAJOR) : name;
    void *library = next_dlopen()(spelling, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return false;
    snprintf(path, PATH_MAX, "%s", ((struct link_map *)library)->l_name);
    dlclose(library);
    return true;
}

bool find_library(const char *name, void *requester, char path[PATH_MAX]) {
    return find_on_search_path(name, requester, path) || find_in_cache(name, path);
}

/* A path does not count, because that is how this library needs the runtime. */
static const char *needed_runtime(const Dynamic *dynamic) {
    for (const Elf64_Dyn *entry = dynamic->entries; entry->d_tag; entry++) {
        const char *name = entry->d_tag == DT_NEEDED ? dynamic->names + entry->d_un.d_val : "";
        if (runtime_major(name) == MAJOR && !strchr(name, '/'))
            return name;
    }
    return NULL;
}

static int examine(struct dl_phdr_info *file, size_t size, void *data) {
    Loaded *loaded = data;
    const int major = runtime_major(file->dlpi_name);
    const Elf64_Phdr *part = segment_of(file, PT_DYNAMIC);
    (void)size;
    loaded->has_other_major |= major != 0 && major != MAJOR;
    if (!part || loaded->first_user)
        return 0;
    const Dynamic dynamic =
        read_dynamic((const Elf64_Dyn *)(file->dlpi_addr + part->p_vaddr), file->dlpi_addr);
    loaded->needed = needed_runtime(&dynamic);
    loaded->first_user = loaded->needed ? dynamic.entries : NULL;
    return 0;
}

Loaded examine_loaded_files(void) {
    Loaded loaded = {0};
    dl_iterate_phdr(examine, &loaded);
    return loaded;
}

/* It is ours, unless a child that the launcher did not examine links a renamed copy directly. */
const char *answering_runtime(void) {
    Dl_info info;
    const void *function = dlvsym(RTLD_DEFAULT, "cudaGetErrorName", SONAME);
    return function && dladdr(function, &info) && runtime_major(info.dli_fname) == MAJOR
               ? info.dli_fname
               : SONAME;
}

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
    return found ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
}
