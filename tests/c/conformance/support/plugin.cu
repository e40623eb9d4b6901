// A plug-in with device code, built once for each value of PLUGIN.
#include <cuda_runtime.h>

#if PLUGIN == 3
__managed__ int shared_value = 30;
#define VALUE (++shared_value)
extern "C" int *plugin_managed() {
    return &shared_value;
}
#else
#define VALUE PLUGIN
#endif

static __global__ void identify(int *out) {
    *out = VALUE;
}

extern "C" void plugin_launch(int *out) {
    identify<<<1, 1>>>(out);
}
