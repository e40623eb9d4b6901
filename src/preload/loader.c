#include "preload/loader.h"

#include "os/unhooked.h"
#include "preload/runtime_name.h"

#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Dlopen *next_dlopen(void) {
    static _Atomic(Dlopen *) next;
    if (!next)
        next = __extension__(Dlopen *) UNHOOKED_DLSYM(RTLD_NEXT, "dlopen");
    return next;
}

void *file_at(const void *address) {
    Dl_info info;
    void *map = NULL;
    return address && dladdr1(address, &info, &map, RTLD_DL_LINKMAP)
               ? map
               : next_dlopen()(NULL, RTLD_LAZY);
}

static bool find_on_search_path(const char *name, void *requester, char path[PATH_MAX]) {
    Dl_serinfo size;
    if (dlinfo(requester, RTLD_DI_SERINFOSIZE, &size) != 0)
        return false;
    Dl_serinfo *folders = malloc(sizeof size + size.dls_size);
    if (!folders)
        return false;
    *folders = size;
    bool found = false;
    if (dlinfo(requester, RTLD_DI_SERINFO, folders) == 0)
        for (unsigned i = 0; i < folders->dls_cnt && !found; i++) {
            snprintf(path, PATH_MAX, "%s/%s", folders->dls_serpath[i].dls_name, name);
            found = access(path, R_OK) == 0;
        }
    free(folders);
    return found;
}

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
static const char *needed_runtime(const Elf64_Dyn *entries, uintptr_t base) {
    uintptr_t strings = 0;
    for (const Elf64_Dyn *entry = entries; entry->d_tag; entry++)
        if (entry->d_tag == DT_STRTAB)
            strings = entry->d_un.d_ptr;
    /* The loader leaves the address relative if the section is read-only. */
    strings += strings < base ? base : 0;
    for (const Elf64_Dyn *entry = entries; entry->d_tag; entry++) {
        const char *name = (const char *)(strings + entry->d_un.d_val);
        if (entry->d_tag == DT_NEEDED && runtime_major(name) == MAJOR && !strchr(name, '/'))
            return name;
    }
    return NULL;
}

static int examine(struct dl_phdr_info *file, size_t size, void *data) {
    Loaded *loaded = data;
    const int major = runtime_major(file->dlpi_name);
    (void)size;
    loaded->has_other_major |= major != 0 && major != MAJOR;
    for (int i = 0; i < file->dlpi_phnum && !loaded->first_user; i++) {
        const Elf64_Dyn *entries = (void *)(file->dlpi_addr + file->dlpi_phdr[i].p_vaddr);
        if (file->dlpi_phdr[i].p_type == PT_DYNAMIC)
            loaded->needed = needed_runtime(entries, file->dlpi_addr);
        if (loaded->needed)
            loaded->first_user = entries;
    }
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
