/* With CUDART_LITE_DISABLE, a child of a launched program starts again without the launcher's
   entries. The loader has bound it to our runtime by now, and only exec can undo that. */
#include "os/settings.h"
#include "preload/entries.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

static bool are_the_same_file(const char *one, const char *other) {
    struct stat a;
    struct stat b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* The original path keeps the process's name. For a script it is of no use, since the arguments
   are already those of the interpreter. */
static void start_again(char **arguments, char **environment) {
    char program[PATH_MAX] = "";
    const char *original = (const char *)getauxval(AT_EXECFN);
    if (original && are_the_same_file(original, "/proc/self/exe"))
        execve(original, arguments, environment);
    if (readlink("/proc/self/exe", program, sizeof program - 1) > 0)
        /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the kernel gives this path. */
        execve(program, arguments, environment);
}

/* Linked with -z initfirst, so that no other constructor runs twice. Even glibc's has not run, so
   `environ` is not set yet. */
__attribute__((constructor)) static void back_out(int count, char **arguments, char **environment) {
    char **const before = environ;
    (void)count;
    environ = environment;
    /* Without AT_BASE the loader was run as the program, and has consumed some arguments. */
    if (secure_getenv("CUDART_LITE_DISABLE") && getauxval(AT_BASE) && disable_setting() &&
        remove_launcher_entries(environment))
        start_again(arguments, environment);
    environ = before;
}
