/* Device code that the program loads itself. */
#include "runtime/api/forward.h"
#include "runtime/kernels/kernel_rules.h"

FORWARD(cudaLibraryLoadData, MAY_NEED_CONTEXT, cuLibraryLoadData, (cudaLibrary_t *, library),
        (const void *, code), (enum cudaJitOption *, jit_options, CUjit_option *),
        (void **, jit_values), (unsigned int, jit_count),
        (enum cudaLibraryOption *, options, CUlibraryOption *), (void **, values),
        (unsigned int, count))

FORWARD(cudaLibraryLoadFromFile, MAY_NEED_CONTEXT, cuLibraryLoadFromFile,
        (cudaLibrary_t *, library), (const char *, path),
        (enum cudaJitOption *, jit_options, CUjit_option *), (void **, jit_values),
        (unsigned int, jit_count), (enum cudaLibraryOption *, options, CUlibraryOption *),
        (void **, values), (unsigned int, count))

FORWARD(cudaLibraryUnload, MAY_NEED_CONTEXT, cuLibraryUnload, (cudaLibrary_t, library))

FORWARD(cudaLibraryGetKernel, MAY_NEED_CONTEXT, cuLibraryGetKernel, (cudaKernel_t *, kernel),
        (cudaLibrary_t, library), (const char *, name))

FORWARD(cudaLibraryGetKernelCount, MAY_NEED_CONTEXT, cuLibraryGetKernelCount,
        (unsigned int *, count), (cudaLibrary_t, library))

FORWARD(cudaLibraryEnumerateKernels, MAY_NEED_CONTEXT, cuLibraryEnumerateKernels,
        (cudaKernel_t *, kernels), (unsigned int, count), (cudaLibrary_t, library))

FORWARD(cudaLibraryGetGlobal, NEEDS_CONTEXT, cuLibraryGetGlobal, (void **, address, CUdeviceptr *),
        (size_t *, size), (cudaLibrary_t, library), (const char *, name))

cudaError_t cudaLibraryGetManaged(void **address, size_t *size, cudaLibrary_t library,
                                  const char *name) {
    LOGGED(cudaLibraryGetManaged, address, size, library, name);
    CHECK(enter_for_code());
    return finish(driver.cuLibraryGetManaged((CUdeviceptr *)address, size, library, name));
}

FORWARD(cudaLibraryGetUnifiedFunction, NEEDS_DRIVER, cuLibraryGetUnifiedFunction,
        (void **, function), (cudaLibrary_t, library), (const char *, name))
