#include "cli/installation.h"

#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

const char *own_file(void) {
    const char *path = realpath("/proc/self/exe", NULL);
    /* A small container may have no /proc. */
    if (!path)
        path = realpath((const char *)getauxval(AT_EXECFN), NULL);
    return path ? path : "";
}

static const char *installed(const char *name) {
    const char *path = format("%s/lib/cudart-lite/%s", folder_of(folder_of(own_file())), name);
    return access(path, R_OK) == 0 ? path : NULL;
}

const char *our_library(int major) {
    return installed(format("%d/libcudart_lite.so", major));
}

const char *our_front(const char *kind) {
    return installed(format("front/cudart-lite-%s.so", kind));
}

List names_we_lack(int major, const List *names) {
    ElfFile ours = {0};
    List lacking = {0};
    const char *path = our_library(major);
    if (path)
        elf_open(path, &ours);
    for (size_t i = 0; i < names->count; i++)
        if (!contains(&ours.exports, names->items[i]) && !contains(&lacking, names->items[i]))
            append(&lacking, names->items[i]);
    return lacking;
}

const char *our_loader(void) {
    ElfFile own;
    return elf_open(own_file(), &own) == ELF_READ ? own.interpreter : NULL;
}
