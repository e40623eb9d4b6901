/* Tells which CUDA runtime answers this program's calls. For C and C++. */
#ifndef TESTS_WHICH_RUNTIME_H
#define TESTS_WHICH_RUNTIME_H

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef STATIC_RUNTIME

/* An archive's names are not there for dlsym. Ours is one object, so it is all there or absent. */
extern char linked_extension __asm__("cudartLiteGetCounter") __attribute__((weak));

static inline const char *which_runtime(void) {
    return &linked_extension ? "lite" : "vendor";
}

#else

/* "lite" when the file that provides cudaMalloc also provides our extensions, else "vendor". */
static inline const char *which_runtime(void) {
    Dl_info api;
    Dl_info extension;
    if (!dladdr(dlsym(RTLD_DEFAULT, "cudaMalloc"), &api))
        return "none";
    if (!dladdr(dlsym(RTLD_DEFAULT, "cudartLiteGetCounter"), &extension))
        return "vendor";
    return api.dli_fbase == extension.dli_fbase ? "lite" : "vendor";
}

#endif

/* EXPECT_DRIVER=front asks for the driver front. */
static inline void require_driver(void) {
    const char *expected = getenv("EXPECT_DRIVER");
    if (!expected || strcmp(expected, "front") != 0)
        return;
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (driver && dlsym(driver, "cudartLiteDriverFront"))
        return;
    fputs("expected the driver front\n", stderr);
    exit(EXIT_FAILURE);
}

static inline void require_runtime(const char *expected) {
    require_driver();
    if (expected && strcmp(which_runtime(), expected) == 0)
        return;
    fprintf(stderr, "expected runtime '%s', but '%s' answered\n", expected ? expected : "(unset)",
            which_runtime());
    exit(EXIT_FAILURE);
}

/* One of the simulated driver's controls, or NULL on a real driver. */
static inline void *simulator_control(const char *name) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    return driver ? dlsym(driver, name) : driver;
}

/* Ends the program if our shared library never took this path. */
static inline void require_counted(const char *counter) {
    typedef int GetCounter(const char *, unsigned long long *);
    GetCounter *get = (GetCounter *)dlsym(RTLD_DEFAULT, "cudartLiteGetCounter");
    unsigned long long count = 0;
    if (!get || (get(counter, &count) == 0 && count > 0))
        return;
    fprintf(stderr, "the path of %s was not taken\n", counter);
    exit(EXIT_FAILURE);
}

#endif
