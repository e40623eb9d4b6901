/* A plug-in that carries its own copy of the runtime takes it along when it is closed. The shared
   library needs none of this, since it is never unloaded. */
#include "cache/cache.h"

/* The priority puts it after the plug-in's own destructors, which may still call us. It also runs
   at exit, when other threads may be in the middle of a copy: then what they use is left alone. */
__attribute__((destructor(101))) static void unload(void) {
    if (!runtime.ready || runtime.forked)
        return;
    staging_close(runtime.staging);
    cache_empty();
}
