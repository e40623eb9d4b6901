/* Device code that the program loads itself. */
#include "api/entry.h"
#include "kernels/kernel_rules.h"

cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *code,
                                enum cudaJitOption *jit_options, void **jit_values,
                                unsigned int jit_count, enum cudaLibraryOption *options,
                                void **values, unsigned int count) {
    LOGGED(cudaLibraryLoadData, library, code, jit_options, jit_values, jit_count, options, values,
           count);
    RETURN_BINDING_IF_NEEDED(driver.cuLibraryLoadData(library, code, (CUjit_option *)jit_options,
                                                      jit_values, jit_count,
                                                      (CUlibraryOption *)options, values, count));
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
                                    enum cudaJitOption *jit_options, void **jit_values,
                                    unsigned int jit_count, enum cudaLibraryOption *options,
                                    void **values, unsigned int count) {
    LOGGED(cudaLibraryLoadFromFile, library, path, jit_options, jit_values, jit_count, options,
           values, count);
    RETURN_BINDING_IF_NEEDED(
        driver.cuLibraryLoadFromFile(library, path, (CUjit_option *)jit_options, jit_values,
                                     jit_count, (CUlibraryOption *)options, values, count));
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
    LOGGED(cudaLibraryUnload, library);
    RETURN_BINDING_IF_NEEDED(driver.cuLibraryUnload(library));
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name) {
    LOGGED(cudaLibraryGetKernel, kernel, library, name);
    RETURN_BINDING_IF_NEEDED(driver.cuLibraryGetKernel(kernel, library, name));
}

cudaError_t cudaLibraryGetKernelCount(unsigned int *count, cudaLibrary_t library) {
    LOGGED(cudaLibraryGetKernelCount, count, library);
    RETURN_BINDING_IF_NEEDED(driver.cuLibraryGetKernelCount(count, library));
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned int count,
                                        cudaLibrary_t library) {
    LOGGED(cudaLibraryEnumerateKernels, kernels, count, library);
    RETURN_BINDING_IF_NEEDED(driver.cuLibraryEnumerateKernels(kernels, count, library));
}

cudaError_t cudaLibraryGetGlobal(void **address, size_t *size, cudaLibrary_t library,
                                 const char *name) {
    LOGGED(cudaLibraryGetGlobal, address, size, library, name);
    CHECK(enter_context());
    return finish(driver.cuLibraryGetGlobal((CUdeviceptr *)address, size, library, name));
}

cudaError_t cudaLibraryGetManaged(void **address, size_t *size, cudaLibrary_t library,
                                  const char *name) {
    LOGGED(cudaLibraryGetManaged, address, size, library, name);
    CHECK(enter_for_code());
    return finish(driver.cuLibraryGetManaged((CUdeviceptr *)address, size, library, name));
}

cudaError_t cudaLibraryGetUnifiedFunction(void **function, cudaLibrary_t library,
                                          const char *name) {
    LOGGED(cudaLibraryGetUnifiedFunction, function, library, name);
    CHECK(runtime_init());
    return finish(driver.cuLibraryGetUnifiedFunction(function, library, name));
}
