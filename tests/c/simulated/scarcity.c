#include "scarcity.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
/* A sanitizer's own, which its free expects. */
void *__interceptor_malloc(size_t size) __attribute__((weak));
void *__interceptor_calloc(size_t count, size_t size) __attribute__((weak));
#define REAL(function) (__interceptor_##function ? __interceptor_##function : __libc_##function)

static atomic_int left = -1;
static _Atomic(const char *) refused;
static void *library;

void refuse_request(int spared) {
    Dl_info found;
    dladdr(dlsym(RTLD_DEFAULT, "cudaMalloc"), &found);
    library = found.dli_fbase;
    refused = NULL;
    left = spared;
}

const char *refused_request(void) {
    return refused;
}

static bool refuses(const char *function, const void *caller) {
    Dl_info found;
    if (left < 0 || !dladdr(caller, &found) || found.dli_fbase != library)
        return false;
    if (left-- != 0)
        return false;
    refused = function;
    errno = ENOMEM;
    return true;
}

#define REFUSED() refuses(__func__, __builtin_return_address(0))
#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

void *malloc(size_t size) {
    return REFUSED() ? NULL : REAL(malloc)(size);
}

void *calloc(size_t count, size_t size) {
    return REFUSED() ? NULL : REAL(calloc)(count, size);
}

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
    return REFUSED() ? MAP_FAILED : NEXT(mmap)(address, size, protection, flags, file, offset);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *data) {
    return REFUSED() ? EAGAIN : NEXT(pthread_create)(thread, attributes, body, data);
}
