/* Device and managed memory. */
#include "runtime/api/entry.h"
#include "runtime/cache/cache.h"

cudaError_t cudaMalloc(void **memory, size_t size) {
    LOGGED(cudaMalloc, memory, size);
    CHECK(enter_context());
    REQUIRE(memory);
    *memory = NULL;
    return size ? finish(cache_allocate(memory, size, DEVICE_MEMORY, 0)) : cudaSuccess;
}

cudaError_t cudaMallocPitch(void **memory, size_t *pitch, size_t width, size_t height) {
    LOGGED(cudaMallocPitch, memory, pitch, width, height);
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

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *box, struct cudaExtent extent) {
    LOGGED(cudaMalloc3D, box, extent);
    CHECK(enter_context());
    REQUIRE(box);
    /* The number of rows wraps around in NVIDIA's runtime too. */
    CHECK(cudaMallocPitch(&box->ptr, &box->pitch, extent.width, extent.height * extent.depth));
    box->xsize = extent.width;
    box->ysize = extent.height;
    return cudaSuccess;
}

cudaError_t cudaMallocManaged(void **memory, size_t size, unsigned int flags) {
    LOGGED(cudaMallocManaged, memory, size, flags);
    CHECK(enter_context());
    REQUIRE(memory);
    *memory = NULL;
    return size ? finish(driver.cuMemAllocManaged((CUdeviceptr *)memory, size, flags))
                : cudaSuccess;
}

cudaError_t cudaFree(void *memory) {
    LOGGED(cudaFree, memory);
    CHECK(enter_context());
    return finish(cache_free(memory, DEVICE_MEMORY));
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
    LOGGED(cudaMemGetInfo, available, total);
    CHECK(enter_context());
    CHECK(driver.cuMemGetInfo(available, total));
    /* Count the allocation cache as free, or the program would see it as a leak. */
    if (available)
        *available += cached_device_bytes();
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
                                     const void *pointer) {
    LOGGED(cudaPointerGetAttributes, attributes, pointer);
    enum {
        LOCALITY_DOMAIN_ORDINAL = 22,
        FIRST_WITH_LOCALITY = 13040
    };
    struct cudaPointerAttributes found = {0};
    unsigned managed = 0;
    CUpointer_attribute asked[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
        CU_POINTER_ATTRIBUTE_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_HOST_POINTER,
        CU_POINTER_ATTRIBUTE_IS_MANAGED,     (CUpointer_attribute)LOCALITY_DOMAIN_ORDINAL};
    void *outputs[] = {&found.type,
                       &found.device,
                       (void *)&found.devicePointer,
                       (void *)&found.hostPointer,
                       &managed,
                       locality_field(&found)};
    CHECK(runtime_init());
    REQUIRE(attributes);
    const bool has_locality = locality_field(&found) && driver.version >= FIRST_WITH_LOCALITY;
    const unsigned count = sizeof asked / sizeof *asked - !has_locality;
    CHECK(driver.cuPointerGetAttributes(count, asked, outputs, (CUdeviceptr)pointer));
    if (managed)
        found.type = cudaMemoryTypeManaged;
    if (cache_holds(pointer))
        found = (struct cudaPointerAttributes){.device = cudaInvalidDeviceId,
                                               .hostPointer = (void *)pointer};
    *attributes = found;
    return cudaSuccess;
}
