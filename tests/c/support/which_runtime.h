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

typedef int GetCounter(const char *name, unsigned long long *value);

/* EXPECT_DRIVER=front asks for the driver front. Returns NULL without it. */
static inline GetCounter *expected_front(void) {
    const char *expected = getenv("EXPECT_DRIVER");
    if (!expected || strcmp(expected, "front") != 0)
        return NULL;
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    void *counters = driver ? dlsym(driver, "cudartLiteGetFrontCounter") : NULL;
    if (counters)
        return (GetCounter *)counters;
    fputs("expected the driver front\n", stderr);
    exit(EXIT_FAILURE);
}

/* Returns what reads the counters of our shared runtime or of the front, or NULL. */
static inline GetCounter *our_counters(void) {
    GetCounter *of_runtime = (GetCounter *)dlsym(RTLD_DEFAULT, "cudartLiteGetCounter");
    return of_runtime ? of_runtime : expected_front();
}

static inline void require_runtime(const char *expected) {
    expected_front();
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

/* Ends the program if our shared library or the front never took this path. */
static inline void require_counted(const char *counter) {
    GetCounter *get = our_counters();
    unsigned long long count = 0;
    if (!get || (get(counter, &count) == 0 && count > 0))
        return;
    /* By default, a busy machine may leave every copy to the driver. That is a skip. */
    static const char *const BY_LOAD[] = {"bypass.busy", "bypass.crowded"};
    const int may_fall_back =
        strcmp(counter, "ring.copies") == 0 && !getenv("CUDART_LITE_COPY_THREADS");
    for (int i = 0; may_fall_back && i < 2; i++)
        if (get(BY_LOAD[i], &count) == 0 && count > 0) {
            printf("the driver made the copies: %s\n", BY_LOAD[i]);
            exit(77);
        }
    fprintf(stderr, "the path of %s was not taken\n", counter);
    exit(EXIT_FAILURE);
}

#endif
