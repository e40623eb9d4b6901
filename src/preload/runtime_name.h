/* Recognises a CUDA runtime or driver by its file name. */
#ifndef PRELOAD_RUNTIME_NAME_H
#define PRELOAD_RUNTIME_NAME_H

#include <stdbool.h>

enum {
    MAJORS = 100
};

const char *base_name(const char *path);
/* Returns the major version in a path that ends in a name such as libcudart.so.13,
   libcudart.so.11.0 or a wheel's libcudart.faf08d9a.so.13. Returns 0 for any other. */
int runtime_major(const char *path);
bool is_driver_name(const char *path);

#endif
