/* Calls that pin host memory. */
#include "front/front.h"
#include "front/overrides.h"
#include "hooks/pinning.h"

OVERRIDE(cuMemHostRegister_v2, void *memory, size_t size, unsigned flags) {
    if (front_is_on())
        pinning_prepare(memory, size, flags);
    return REAL(cuMemHostRegister_v2)(memory, size, flags);
}

OVERRIDE(cuMemHostUnregister, void *memory) {
    return front_is_on() && pinning_owns(memory) ? CUDA_ERROR_INVALID_VALUE
                                                 : REAL(cuMemHostUnregister)(memory);
}

static bool allocate(void **memory, size_t size, unsigned flags) {
    void *ours = memory && front_is_on() ? pinning_allocate(size, flags) : NULL;
    if (ours)
        *memory = ours;
    return ours != NULL;
}

OVERRIDE(cuMemHostAlloc, void **memory, size_t size, unsigned flags) {
    return allocate(memory, size, flags) ? CUDA_SUCCESS : REAL(cuMemHostAlloc)(memory, size, flags);
}

OVERRIDE(cuMemAllocHost_v2, void **memory, size_t size) {
    return allocate(memory, size, 0) ? CUDA_SUCCESS : REAL(cuMemAllocHost_v2)(memory, size);
}

OVERRIDE(cuMemFreeHost, void *memory) {
    Status status = CUDA_SUCCESS;
    return front_is_on() && pinning_free(memory, &status) ? (CUresult)status
                                                          : REAL(cuMemFreeHost)(memory);
}
