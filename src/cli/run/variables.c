#include "cli/run/variables.h"

#include "cli/installation.h"
#include "cli/run/front_links.h"
#include "observe/process_record.h"
#include "preload/entries.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <stdlib.h>
#include <string.h>

static void add_to(const char *variable, const char *item, bool first) {
    const char *old = getenv(variable);
    if (old && *old)
        item = first ? format("%s:%s", item, old) : format("%s:%s", old, item);
    setenv(variable, item, 1);
}

/* glibc's loader expands $LIB, and musl's and the linker's searches do not. So only glibc programs
   find what lies there. The plain form is for a system whose value we have no folder for. */
static const char *seen_only_by_glibc(const char *folder, const char *file) {
    dlerror();
    const bool found =
        dlopen(format("%s/${LIB}/%s", folder, file), RTLD_LAZY | RTLD_NOLOAD) != NULL;
    return format("%s/%s", folder, found || !dlerror() ? "${LIB}" : ".");
}

const char *add_runtime(int major, const Survey *survey) {
    const char *library = our_library(major);
    if (strpbrk(library, ":;$"))
        return format("cannot load %s, as the loader takes no path with : ; or $ in it", library);
    const char *preloaded = getenv("LD_PRELOAD");
    const bool outranks_preload = preloaded && strstr(preloaded, "libcudart.");
    /* Before 2.30, glibc looks for a versioned symbol no further than the file with the soname. */
    const bool runtime_first = outranks_preload || survey->links_renamed_runtime ||
                               strverscmp(gnu_get_libc_version(), "2.30") < 0;
    const char *file = format(PRELOAD_STEM "%d%s.so", major, runtime_first ? "-first" : "");
    const char *folder = seen_only_by_glibc(format("%s/preload", folder_of(library)), file);
    /* LD_PRELOAD would split the path at a space. */
    if (strchr(folder, ' '))
        add_to("LD_LIBRARY_PATH", folder, true);
    else
        file = format("%s/%s", folder, file);
    add_to("LD_PRELOAD", file, outranks_preload);
    add_to("ASAN_OPTIONS", ASAN_ENTRY, true);
    return NULL;
}

/* A launcher inside a report keeps the recorder. */
const char *add_front(const char *program, bool lasting) {
    const FrontLinks links = make_front_links(program, getenv(REPORT_VARIABLE) != NULL, lasting);
    if (links.folder)
        add_to("LD_LIBRARY_PATH", seen_only_by_glibc(links.folder, "libcuda.so.1"), true);
    return links.reason;
}

int inherited_major(void) {
    const char *preloaded = getenv("LD_PRELOAD");
    const char *entry = preloaded ? strstr(preloaded, PRELOAD_STEM) : NULL;
    const int major = entry ? (int)strtol(entry + strlen(PRELOAD_STEM), NULL, 10) : 0;
    return our_library(major) ? major : 0;
}
