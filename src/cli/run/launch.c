#include "cli/run/launch.h"

#include "cli/fitness.h"
#include "cli/python.h"
#include "cli/run/variables.h"
#include "os/settings.h"
#include "preload/entries.h"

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

Launch prepare_launch(const char *program, int major) {
    static Survey survey;
    const int inherited = inherited_major();
    remove_launcher_entries(environ);
    if (disable_setting())
        return (Launch){.disabled = true};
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
    return launch;
}
