/* dlclose on a plug-in that links the runtime statically unloads the runtime too, so it must clean
   up first. The shared library is never unloaded and does not need this. */
#include "hooks/hooks.h"
#include "os/exit_hook.h"
#include "runtime/cache/cache.h"

#include <link.h>
#include <sys/auxv.h>

/* The linker puts this at the start of the file that we are part of. */
extern const ElfW(Ehdr) __ehdr_start INTERNAL;

__attribute__((constructor(101))) static void note_plug_in(void) {
    code_may_be_unloaded = (uintptr_t)&__ehdr_start + __ehdr_start.e_phoff != getauxval(AT_PHDR);
}

/* Priority 101 runs this after the plug-in's own destructors, which may still call the runtime. It
   also runs at exit, when other threads may be copying; anything in use is then left alone. */
__attribute__((destructor(101))) static void unload(void) {
    if (!runtime.ready || runtime.forked)
        return;
    hooks_close();
    cache_empty();
}
