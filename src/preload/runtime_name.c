#include "preload/runtime_name.h"

#include <stdlib.h>
#include <string.h>

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

int runtime_major(const char *path) {
    const char *name = base_name(path);
    const char *suffix = strstr(name, ".so.");
    const size_t stem = strlen("libcudart");
    if (!suffix || strncmp(name, "libcudart", stem) != 0 || !strchr(".-", name[stem]))
        return 0;
    const long major = strtol(suffix + strlen(".so."), NULL, 10);
    return major > 0 && major < MAJORS ? (int)major : 0;
}

bool is_driver_name(const char *path) {
    return strncmp(base_name(path), "libcuda.so", strlen("libcuda.so")) == 0;
}
