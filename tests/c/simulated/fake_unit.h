/* Registers things as nvcc's host code does. The simulated driver needs no real device code. */
#ifndef TESTS_FAKE_UNIT_H
#define TESTS_FAKE_UNIT_H

#include "runtime/api/kernel/nvcc_hooks.h"

typedef struct {
    int magic, version;
    const int *image;
    void *unused;
} Wrapper;

#define WRAPPER(number) {0x466243b1, 1, &(const int){number}, NULL}

static inline void add_kernel(void **fatbin, const void *stub, const char *name) {
    __cudaRegisterFunction(fatbin, stub, (char *)name, name, -1, NULL, NULL, NULL, NULL, NULL);
}

static inline void **register_kernel(Wrapper *wrapper, const void *stub, const char *name) {
    void **fatbin = __cudaRegisterFatBinary(wrapper);
    add_kernel(fatbin, stub, name);
    __cudaRegisterFatBinaryEnd(fatbin);
    return fatbin;
}

static inline cudaError_t launch(const void *entry) {
    return cudaLaunchKernel(entry, (dim3){1, 1, 1}, (dim3){1, 1, 1}, NULL, 0, NULL);
}

#endif
