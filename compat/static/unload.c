/* dlclose on a plug-in that links the runtime statically unloads the runtime too, so it must clean
   up first. The shared library is never unloaded and does not need this. */
#include "cache/cache.h"

/* Priority 101 runs this after the plug-in's own destructors, which may still call the runtime. It
   also runs at exit, when other threads may be copying; anything in use is then left alone. */
__attribute__((destructor(101))) static void unload(void) {
    if (!runtime.ready || runtime.forked)
        return;
    if (runtime.staging)
        staging_close(runtime.staging);
    cache_empty();
}
