#include "cli/image/driver_libraries.h"

#include "preload/runtime_name.h"

#include <fnmatch.h>
#include <stddef.h>

const char *capability_for(const char *path) {
    static const struct {
        const char *pattern, *capability;
    } GROUPS[] = {
        {"lib@(nvcuvid|vdpau_nvidia|nvidia-@(encode|opticalflow)).so*", "video"},
        {"lib@(nvoptix|?(E)GL*_nvidia|nvidia-@(?(e)gl*|fbc|ifr|rtcore|tls)).so*", "graphics"},
        {"lib@(cuda|cudadebugger|nvidia-*).so*", "compute"}};
    for (size_t i = 0; i < sizeof GROUPS / sizeof *GROUPS; i++)
        if (fnmatch(GROUPS[i].pattern, base_name(path), FNM_EXTMATCH) == 0)
            return GROUPS[i].capability;
    return NULL;
}
