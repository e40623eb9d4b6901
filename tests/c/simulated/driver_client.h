/* For tests that use the driver front as a program without a runtime does. */
#ifndef TESTS_DRIVER_CLIENT_H
#define TESTS_DRIVER_CLIENT_H

#include "check.h"
#include "driver/front.h"

#include <dlfcn.h>

enum {
    STAGED = 5 * MIB
};

static inline void *in_front(const char *symbol) {
    return dlsym(dlopen("libcuda.so.1", RTLD_NOW), symbol);
}

/* dlopen would give the front. */
static inline void *behind(const char *symbol) {
    Dl_info info;
    void *driver = NULL;
    TRUE(dladdr1(dlsym(RTLD_DEFAULT, "cuInit"), &info, &driver, RTLD_DL_LINKMAP));
    return dlsym(driver, symbol);
}

static inline void *looked_up(const char *name, int version, bool per_thread) {
    void *address = NULL;
    OK(cuGetProcAddress(name, &address, version,
                        per_thread ? CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM : 0, NULL));
    return address;
}

static inline unsigned long long front_counter(const char *name) {
    unsigned long long value = 0;
    OK(((__typeof__(cudartLiteGetFrontCounter) *)in_front("cudartLiteGetFrontCounter"))(name,
                                                                                        &value));
    return value;
}

/* Returns device memory of that size. */
static inline CUdeviceptr start_driver(size_t size) {
    CUcontext context = NULL;
    CUdeviceptr memory = 0;
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxSetCurrent(context));
    OK(cuMemAlloc(&memory, size));
    return memory;
}

/* Returns how many of the two copies were staged. */
static inline unsigned long long staged_of_round_trip(CUdeviceptr memory) {
    const unsigned long long before = front_counter("ring.copies");
    unsigned char *sent = pattern(STAGED, 1);
    unsigned char *received = pattern(STAGED, 2);
    OK(cuMemcpyHtoD(memory, sent, STAGED));
    OK(cuMemcpyDtoH(received, memory, STAGED));
    OK(memcmp(sent, received, STAGED));
    free(sent);
    free(received);
    return front_counter("ring.copies") - before;
}

#endif
