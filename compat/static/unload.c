/* A plug-in that carries its own copy of the runtime takes it along when it is closed. The shared
   library needs none of this, since it is never unloaded. */
#include "cache/cache.h"
#include "transfer/cpu_budget.h"
#include "transfer/slots.h"
#include "transfer/small_download.h"
#include "transfer/workers.h"

/* The priority puts it after the plug-in's own destructors, which may still call us. It also runs
   at exit, when other threads may be in the middle of a copy: then what they use is left alone. */
__attribute__((destructor(101))) static void unload(void) {
    if (!runtime.ready || runtime.forked)
        return;
    if (pool_close(&slots)) {
        workers_stop();
        cpu_budget_close();
    }
    small_downloads_close();
    cache_empty();
}
