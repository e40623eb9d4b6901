#include "cli/run/launch.h"

#include "cli/fitness.h"
#include "cli/python.h"
#include "cli/quoting.h"
#include "cli/run/variables.h"
#include "driver/front.h"
#include "os/setting_syntax.h"
#include "os/settings.h"
#include "preload/entries.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Root has them all already. */
static bool gains_capabilities(const char *program) {
    return getuid() != 0 && getxattr(program, "security.capability", NULL, 0) > 0;
}

static bool changes_identity(const char *program) {
    struct stat facts;
    return stat(program, &facts) == 0 && ((facts.st_mode & S_ISUID && facts.st_uid != getuid()) ||
                                          (facts.st_mode & S_ISGID && facts.st_gid != getgid()));
}

/* Returns NULL on success, or the reason why the environment must stay as it is. */
static const char *survey_program(const char *program, Survey *survey) {
    const char *python = python_behind(program);
    const ElfResult result = python ? survey_header(python, survey) : survey_file(program, survey);
    if (result == ELF_FOREIGN)
        return elf_complaint(result);
    if (changes_identity(program))
        return "is set-uid or set-gid, so the loader would ignore cudart-lite";
    if (gains_capabilities(program))
        return "has file capabilities, so the loader would ignore cudart-lite";
    if (python)
        survey_packages(result == ELF_READ ? read_search_path(python) : ask_for_search_path(python),
                        survey);
    return NULL;
}

/* The front steps aside for an older driver. Without any driver, nothing is allocated. */
static bool driver_suits_front(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    return !driver || dlsym(driver, LATEST_FRONT_EXPORT);
}

static const char *way_round_limit(const Survey *survey, bool has_front, bool has_runtime) {
    if (survey->foreign_loader)
        return "it is not linked dynamically to glibc";
    if (has_front && driver_suits_front())
        return NULL;
    return has_runtime && !survey->links_driver && survey->carried != STATIC_VENDOR
               ? NULL
               : "it needs the driver front, and a driver for CUDA 12.1 or later";
}

Launch prepare_launch(const char *program, int major) {
    static Survey survey;
    const int inherited = inherited_major();
    remove_launcher_entries(environ);
    if (disable_setting())
        return (Launch){.disabled = true, .escape = "CUDART_LITE_DISABLE is set"};
    Launch launch = {.reason = program ? survey_program(program, &survey) : NULL};
    if (launch.reason)
        return launch;
    major = major ? major : only_major(&survey);
    major = major ? major : inherited;
    const Obstacle obstacle = find_obstacle(&survey, major);
    launch.front_reason = add_front();
    const bool has_front = !launch.front_reason;
    const bool tries_runtime = major != 0 && spares_children(obstacle);
    const char *failure = tries_runtime ? add_runtime(major, &survey) : NULL;
    launch.serves_children = has_front || (tries_runtime && !failure);
    if (!has_front || !front_overcomes(obstacle))
        launch.reason = obstacle.code ? obstacle.reason : failure;
    if (has_memory_limit())
        launch.escape = way_round_limit(
            &survey, has_front, (tries_runtime && !failure) || survey.carried == STATIC_OURS);
    return launch;
}

bool take_memory_limit(const char *option) {
    Value value;
    /* A blank variable means no limit, which whoever gives the option does not. */
    if (option && normalise_value(option, &value) && !*value.text) {
        fputs("cudart-lite: --memory is blank; it takes a size such as 6G, or a share\n", stderr);
        return false;
    }
    if (option)
        setenv(MEMORY_LIMIT_VARIABLE, option, 1);
    return read_memory_limit(option ? "so does --memory" : "nothing was done");
}

bool limit_reaches(const Launch *launch, const char *name) {
    if (!has_memory_limit() || !(launch->reason || launch->escape))
        return true;
    fprintf(stderr, "cudart-lite: the memory limit cannot reach %s%s\n", printable(name),
            launch->escape ? format(": %s", launch->escape) : "");
    return false;
}
