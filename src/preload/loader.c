#include "preload/loader.h"

#include "os/unhooked.h"
#include "preload/relocations.h"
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

bool is_in_driver(const void *address) {
    Dl_info info;
    return address && dladdr(address, &info) && is_driver_name(info.dli_fname);
}

/* The caller frees it. */
static Dl_serinfo *search_path_of(void *file) {
    Dl_serinfo size;
    Dl_serinfo *folders =
        dlinfo(file, RTLD_DI_SERINFOSIZE, &size) == 0 ? malloc(sizeof size + size.dls_size) : NULL;
    if (!folders)
        return NULL;
    *folders = size;
    if (dlinfo(file, RTLD_DI_SERINFO, folders) != 0)
        folders->dls_cnt = 0;
    return folders;
}

static bool find_among(const Dl_serpath *folders, unsigned count, const char *name,
                       char path[PATH_MAX]) {
    for (unsigned i = 0; i < count; i++) {
        snprintf(path, PATH_MAX, "%s/%s", folders[i].dls_name, name);
        if (access(path, R_OK) == 0)
            return true;
    }
    return false;
}

bool find_on_search_path(const char *name, void *requester, char path[PATH_MAX]) {
    Dl_serinfo *folders = search_path_of(requester);
    const bool found = folders && find_among(folders->dls_serpath, folders->dls_cnt, name, path);
    free(folders);
    return found;
}

/* The end that the caller's search path shares with ours is left to the loader, which reads its
   cache before the last of those folders. */
static bool find_by_callers_rpath(const char *name, const void *caller, char path[PATH_MAX]) {
    Dl_serinfo *theirs = search_path_of(file_at(caller));
    Dl_serinfo *ours = search_path_of(file_at(""));
    bool found = false;
    if (theirs && ours) {
        const Dl_serpath *their_end = theirs->dls_serpath + theirs->dls_cnt;
        const Dl_serpath *our_end = ours->dls_serpath + ours->dls_cnt;
        while (their_end > theirs->dls_serpath && our_end > ours->dls_serpath &&
               strcmp(their_end[-1].dls_name, our_end[-1].dls_name) == 0)
            their_end--, our_end--;
        found = find_among(theirs->dls_serpath, (unsigned)(their_end - theirs->dls_serpath), name,
                           path);
    }
    free(theirs);
    free(ours);
    return found;
}

static int has_name(struct dl_phdr_info *file, size_t size, void *name) {
    const Elf64_Phdr *part = segment_of(file, PT_DYNAMIC);
    (void)size;
    if (!part)
        return false;
    const Dynamic dynamic =
        read_dynamic((const Elf64_Dyn *)(file->dlpi_addr + part->p_vaddr), file->dlpi_addr);
    return dynamic.names &&
           strcmp(dynamic.names + dynamic_value(dynamic.entries, DT_SONAME), name) == 0;
}

static const char *with_origin_expanded(const char *file, const void *caller, char path[PATH_MAX]) {
    char program[PATH_MAX] = "";
    const char *own = ((struct link_map *)file_at(caller))->l_name;
    if (!*own && readlink("/proc/self/exe", program, sizeof program - 1) > 0)
        own = program;
    snprintf(path, PATH_MAX, "%.*s.%s", (int)(base_name(own) - own), own, strchr(file, '/'));
    return path;
}

const char *as_meant_by(const void *caller, const char *file, char path[PATH_MAX]) {
    if (begins(file, "$ORIGIN/") || begins(file, "${ORIGIN}/"))
        return with_origin_expanded(file, caller, path);
    /* A loaded file of that name comes before any search. */
    return !strchr(file, '/') && !dl_iterate_phdr(has_name, (void *)file) &&
                   find_by_callers_rpath(file, caller, path)
               ? path
               : file;
}
