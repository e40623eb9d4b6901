/* A library that both kinds of preload need, and whose constructor runs before any other. The
   loader has bound the process to us by now, and only exec can undo that. So it starts the process
   again:
   - without the launcher's entries, if CUDART_LITE_DISABLE is set or it needs a function that we
   lack;
   - with those entries last, under ncu. */
#include "driver/replaced_runtime.h"
#include "os/settings.h"
#include "os/unhooked.h"
#include "os/watchers.h"
#include "preload/entries.h"
#include "preload/relocations.h"
#include "preload/unimplemented.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool are_the_same_file(const char *one, const char *other) {
    struct stat a;
    struct stat b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* The original path keeps the process's name. For a script it is of no use, since the arguments
   are already those of the interpreter. A hook library's execve is not ready yet. */
static void start_again(char **arguments, char **environment) {
    char program[PATH_MAX] = "";
    const char *original = (const char *)getauxval(AT_EXECFN);
    if (original && are_the_same_file(original, "/proc/self/exe"))
        syscall(SYS_execve, original, arguments, environment);
    if (readlink("/proc/self/exe", program, sizeof program - 1) > 0)
        syscall(SYS_execve, program, arguments, environment);
}

static bool needs_a_runtime(const Dynamic *dynamic) {
    for (const Elf64_Dyn *entry = dynamic->entries; entry->d_tag; entry++)
        if (entry->d_tag == DT_NEEDED &&
            begins(dynamic->names + entry->d_un.d_val, "libcudart.so."))
            return true;
    return false;
}

static bool calls_unknown_function(const Dynamic *dynamic) {
    for (const Elf64_Rela *call = dynamic->of_calls.start; call < dynamic->of_calls.end; call++) {
        const Elf64_Sym *symbol = symbol_of(dynamic, call);
        const char *name = dynamic->names + symbol->st_name;
        if (ELF64_ST_BIND(symbol->st_info) == STB_GLOBAL &&
            (begins(name, "cuda") || begins(name, "__cuda")) &&
            (is_unimplemented(name) || !UNHOOKED_DLSYM(RTLD_DEFAULT, name)))
            return true;
    }
    return false;
}

/* The loader would end the process at that call. No other thread exists yet. */
static bool needs_later_runtime(void) {
    for (const struct link_map *file = _r_debug.r_map; cudartLiteReplacedVersion && file;
         file = file->l_next) {
        const Dynamic dynamic = read_dynamic(file->l_ld, file->l_addr);
        if (needs_a_runtime(&dynamic) && calls_unknown_function(&dynamic))
            return true;
    }
    return false;
}

static bool must_back_out(void) {
    return (secure_getenv("CUDART_LITE_DISABLE") && disable_setting()) || needs_later_runtime();
}

/* ncu appends its libraries to LD_PRELOAD, and fails if a dlopen comes before its own. */
static bool step_behind_ncu(void) {
    char *preloaded = under_ncu() ? secure_getenv("LD_PRELOAD") : NULL;
    return preloaded && move_launcher_entries_behind(preloaded, "libcuda-injection.");
}

/* Linked with -z initfirst, so that no other constructor runs twice. Even glibc's has not run, so
   `environ` is not set yet. */
__attribute__((constructor)) static void restart(int count, char **arguments, char **environment) {
    char **const before = environ;
    (void)count;
    environ = environment;
    /* Without AT_BASE the loader was run as the program, and has consumed some arguments. */
    if (getauxval(AT_BASE) &&
        (must_back_out() ? remove_launcher_entries(environment) : step_behind_ncu()))
        start_again(arguments, environment);
    environ = before;
}
