#include "cli/run/front_links.h"

#include "cli/installation.h"
#include "cli/run/private_folder.h"
#include "cli/survey.h"
#include "driver/front.h"
#include "observe/process_record.h"
#include "preload/entries.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
    MOST_FOLDERS = 1000
};

/* The file's own name is kept, so that the link still holds after a driver update. */
static const char *driver_for(const char *program) {
    const List paths = trace_libraries(program, "LD_PRELOAD=libcuda.so.1").paths;
    for (size_t i = 0; i < paths.count; i++) {
        const char *folder = realpath(folder_of(paths.items[i]), NULL);
        if (folder && strcmp(base_name(paths.items[i]), "libcuda.so.1") == 0)
            return format("%s/libcuda.so.1", folder);
    }
    return NULL;
}

static bool points_to(const char *folder, const char *name, const char *target) {
    char found[PATH_MAX] = "";
    return readlink(format("%s/%s", folder, name), found, sizeof found - 1) > 0 &&
           strcmp(found, target) == 0;
}

/* The folder appears whole or not at all, since other launchers may be at work too. */
static void create_folder(const char *folder, const char *driver, const char *first) {
    struct utsname machine;
    uname(&machine);
    const bool has_short_name = access(format("%s/libcuda.so", folder_of(driver)), R_OK) == 0;
    /* The first three make every value of $LIB lead back to this folder. */
    const char *const links[][2] = {{"lib", "."},
                                    {"lib64", "."},
                                    {format("%s-linux-gnu", machine.machine), "."},
                                    {DRIVER_BEHIND, driver},
                                    {FRONT_BEHIND, our_front()},
                                    {"libcuda.so.1", first},
                                    {"libcuda.so", "libcuda.so.1"}};
    const size_t count = sizeof links / sizeof *links - !has_short_name;
    const char *draft = mkdtemp(format("%s.XXXXXX", folder));
    if (!draft)
        return;
    bool whole = chmod(draft, 0755) == 0;
    for (size_t i = 0; i < count; i++)
        whole = whole && symlink(links[i][1], format("%s/%s", draft, links[i][0])) == 0;
    if (whole && rename(draft, folder) == 0)
        return;
    for (size_t i = 0; i < count; i++)
        unlink(format("%s/%s", draft, links[i][0]));
    rmdir(draft);
}

/* Each pair of a library of ours and a driver has a numbered folder, which is never changed. */
static const char *folder_for(const char *driver, const char *first, bool lasting) {
    const char *parent = private_folder(FRONT_STEM, lasting);
    for (int number = 0; parent && number < MOST_FOLDERS; number++) {
        const char *folder = format("%s/%d", parent, number);
        if (access(folder, F_OK) != 0)
            create_folder(folder, driver, first);
        if (access(folder, F_OK) != 0)
            break;
        if (points_to(folder, DRIVER_BEHIND, driver) && points_to(folder, "libcuda.so.1", first))
            return folder;
    }
    return NULL;
}

FrontLinks make_front_links(const char *program, bool with_recorder, bool lasting) {
    const char *first = with_recorder ? our_recorder() : our_front();
    ElfFile file;
    if (!our_front() || !first)
        return (FrontLinks){.reason = "it is not installed"};
    const char *driver = program ? driver_for(program) : NULL;
    driver = driver ? driver : driver_for(own_file());
    if (!driver || elf_open(driver, &file) != ELF_READ)
        return (FrontLinks){.reason = "there is no driver on the search path"};
    if (contains(&file.needed, DRIVER_BEHIND) || contains(&file.needed, FRONT_BEHIND))
        return (FrontLinks){.reason = format("%s is a driver front already", driver)};
    /* The newest function that the front exports. It must not make one appear. */
    if (!elf_mentions(&file, "cuCtxSetFlags"))
        return (FrontLinks){.reason = "it needs a driver for CUDA 12.1 or later"};
    const char *folder = folder_for(driver, first, lasting);
    return (FrontLinks){folder, folder ? NULL : NO_PLACE_FOR_LINKS};
}
