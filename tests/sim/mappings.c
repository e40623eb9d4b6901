/* Device memory that the program maps by hand. The bytes belong to the reservation, so a handle
   stands for its size and device alone. */
#include "model.h"

enum {
    GRANULARITY = 2 << 20
};

CUresult cuMemGetAllocationGranularity(size_t *granularity, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags option) {
    ENTER();
    VALID(granularity && properties && option <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    *granularity = GRANULARITY;
    return CUDA_SUCCESS;
}

CUresult cuMemAddressReserve(CUdeviceptr *base, size_t size, size_t alignment, CUdeviceptr wish,
                             unsigned long long flags) {
    ENTER_CONTEXT();
    NEED(!alignment && !wish && !flags, NOT_SUPPORTED);
    return allocate(base, size, RESERVED, current_context());
}

CUresult cuMemAddressFree(CUdeviceptr base, size_t size) {
    ENTER();
    Allocation *reservation = find_allocation(base);
    VALID(reservation && reservation->kind == RESERVED && reservation->size == size);
    release(reservation);
    return CUDA_SUCCESS;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
                     const CUmemAllocationProp *properties, unsigned long long flags) {
    ENTER();
    VALID(properties && flags == 0 && size % GRANULARITY == 0);
    CHECK_DEVICE(properties->location.id);
    *handle = size + (size_t)properties->location.id;
    return CUDA_SUCCESS;
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
    ENTER();
    VALID(handle);
    return CUDA_SUCCESS;
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                CUmemGenericAllocationHandle handle) {
    ENTER();
    *properties = (CUmemAllocationProp){.type = CU_MEM_ALLOCATION_TYPE_PINNED};
    properties->location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    properties->location.id = (int)(handle % GRANULARITY);
    return CUDA_SUCCESS;
}

CUresult cuMemMap(CUdeviceptr base, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags) {
    ENTER();
    Allocation *reservation = find_allocation(base);
    const int device = (int)(handle % GRANULARITY);
    VALID(reservation && offset == 0 && handle - device == size && flags == 0);
    for (int i = 0; i < MAX_MAPPINGS; i++) {
        if (reservation->mappings[i].size == 0) {
            reservation->mappings[i] = (Mapping){.base = base, .size = size, .device = device};
            return CUDA_SUCCESS;
        }
    }
    return CUDA_ERROR_OUT_OF_MEMORY;
}

static Mapping *mapping_at(CUdeviceptr address) {
    Allocation *reservation = find_allocation(address);
    return reservation && reservation->kind == RESERVED ? find_mapping(reservation, address) : NULL;
}

CUresult cuMemUnmap(CUdeviceptr base, size_t size) {
    ENTER();
    for (const CUdeviceptr end = base + size; base < end;) {
        Mapping *mapping = mapping_at(base);
        VALID(mapping);
        base += mapping->size;
        *mapping = (Mapping){0};
    }
    return CUDA_SUCCESS;
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *address) {
    ENTER();
    const Mapping *mapping = mapping_at((CUdeviceptr)address);
    VALID(mapping);
    *handle = mapping->size + (size_t)mapping->device;
    return CUDA_SUCCESS;
}

CUresult grant(unsigned *reachers, int owner, const CUmemAccessDesc *grants, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const int device = grants[i].location.id;
        const bool allows = grants[i].flags != CU_MEM_ACCESS_FLAGS_PROT_NONE;
        NEED(grants[i].location.type == CU_MEM_LOCATION_TYPE_DEVICE, NOT_SUPPORTED);
        CHECK_DEVICE(device);
        NEED(!allows || device == owner || reaches(device, owner), INVALID_DEVICE);
        *reachers = (*reachers & ~(1U << device)) | (unsigned)allows << device;
    }
    return CUDA_SUCCESS;
}

CUresult cuMemSetAccess(CUdeviceptr base, size_t size, const CUmemAccessDesc *grants,
                        size_t count) {
    ENTER();
    for (const CUdeviceptr end = base + size; base < end;) {
        Mapping *mapping = mapping_at(base);
        VALID(mapping && mapping->size <= end - base && grants && count > 0);
        TRY(grant(&mapping->reachers, mapping->device, grants, count));
        if (grants->flags != CU_MEM_ACCESS_FLAGS_PROT_NONE || !mapping->reachers)
            mapping->access = grants->flags;
        base += mapping->size;
    }
    return CUDA_SUCCESS;
}
