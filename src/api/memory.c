/* Device and managed memory. */
#include "api/entry.h"

cudaError_t cudaMalloc(void **memory, size_t size) {
    CHECK(enter_context());
    REQUIRE(memory);
    *memory = NULL;
    return size ? finish(driver.cuMemAlloc((CUdeviceptr *)memory, size)) : cudaSuccess;
}

cudaError_t cudaMallocPitch(void **memory, size_t *pitch, size_t width, size_t height) {
    enum {
        SMALLEST_ELEMENT = 4
    };
    CHECK(enter_context());
    REQUIRE(memory && pitch);
    *memory = NULL;
    if (width == 0 || height == 0) {
        *pitch = 0;
        return cudaSuccess;
    }
    return finish(
        driver.cuMemAllocPitch((CUdeviceptr *)memory, pitch, width, height, SMALLEST_ELEMENT));
}

cudaError_t cudaMallocManaged(void **memory, size_t size, unsigned int flags) {
    CHECK(enter_context());
    REQUIRE(memory);
    *memory = NULL;
    return size ? finish(driver.cuMemAllocManaged((CUdeviceptr *)memory, size, flags))
                : cudaSuccess;
}

cudaError_t cudaFree(void *memory) {
    CHECK(enter_context());
    return finish(driver.cuMemFree((CUdeviceptr)memory));
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
    CHECK(enter_context());
    return finish(driver.cuMemGetInfo(available, total));
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
                                     const void *pointer) {
    struct cudaPointerAttributes found = {0};
    unsigned managed = 0;
    CUpointer_attribute asked[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
        CU_POINTER_ATTRIBUTE_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_HOST_POINTER,
        CU_POINTER_ATTRIBUTE_IS_MANAGED};
    void *outputs[] = {&found.type, &found.device, (void *)&found.devicePointer,
                       (void *)&found.hostPointer, &managed};
    CHECK(runtime_init());
    REQUIRE(attributes);
    CHECK(driver.cuPointerGetAttributes(sizeof asked / sizeof *asked, asked, outputs,
                                        (CUdeviceptr)pointer));
    if (managed)
        found.type = cudaMemoryTypeManaged;
    *attributes = found;
    return cudaSuccess;
}
