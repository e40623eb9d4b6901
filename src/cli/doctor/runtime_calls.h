/* Calls our runtime, which the doctor has opened. Only functions that are the same in CUDA 12 and
   13 may be called. */
#ifndef DOCTOR_RUNTIME_CALLS_H
#define DOCTOR_RUNTIME_CALLS_H

#include "cudart_lite.h"

#include <dlfcn.h>

extern void *library;

#define CALL(function, ...) \
    (__extension__(__typeof__(function) *) dlsym(library, #function))(__VA_ARGS__)
#define TRY(...)                                     \
    do {                                             \
        const cudaError_t tried = CALL(__VA_ARGS__); \
        if (tried != cudaSuccess)                    \
            return tried;                            \
    } while (0)

#endif
