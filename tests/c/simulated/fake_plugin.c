/* Built once for each PLUGIN, with the stub at the same offset and the wrapper at another. */
#include "fake_unit.h"

static Wrapper wrappers[3] = {[PLUGIN] = WRAPPER(PLUGIN)};
const char plugin_stub = 0;

void **plugin_register(void) {
    return register_kernel(&wrappers[PLUGIN], &plugin_stub, "identify");
}
