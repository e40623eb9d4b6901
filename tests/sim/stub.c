/* Behaves as the toolkit's link-time stub does, for machines that have no toolkit. */
#include <cuda.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

CUresult cuInit(unsigned flags) {
    return CUDA_ERROR_STUB_LIBRARY;
}

CUresult cuDriverGetVersion(int *version) {
    return CUDA_ERROR_STUB_LIBRARY;
}

CUresult cuGetProcAddress(const char *name, void **address, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *status) {
    return CUDA_ERROR_STUB_LIBRARY;
}
