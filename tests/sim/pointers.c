/* Pointer queries, and device memory that the program maps by hand. */
#include "model.h"

static CUresult describe(CUpointer_attribute attribute, void *output, CUdeviceptr address) {
    static Allocation unknown = {.device = CU_DEVICE_INVALID};
    Allocation *range = find_allocation(address);
    const Mapping *mapping = range ? find_mapping(range, address) : NULL;
    const Allocation *memory = mapping ? range : &unknown;
    range = range ? range : &unknown;
    mapping = mapping ? mapping : unknown.mappings;
    const bool on_host = memory->kind <= REGISTERED;
    const unsigned known_type = on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;

#define ANSWER(name, type, value)                    \
    case CU_POINTER_ATTRIBUTE_##name:                \
        *(__typeof__(type) *)output = (type)(value); \
        return CUDA_SUCCESS
    switch (attribute) {
        ANSWER(CONTEXT, CUcontext, memory->context);
        ANSWER(MEMORY_TYPE, unsigned, memory == &unknown ? 0 : known_type);
        ANSWER(BUFFER_ID, unsigned long long, memory->id);
        ANSWER(SYNC_MEMOPS, unsigned, memory->syncs_memops);
        ANSWER(IS_MANAGED, unsigned, memory->kind == MANAGED);
        ANSWER(DEVICE_ORDINAL, int, memory->device);
        ANSWER(DEVICE_POINTER, CUdeviceptr, memory != &unknown && current_context() ? address : 0);
        ANSWER(HOST_POINTER, CUdeviceptr, on_host || memory->kind == MANAGED ? address : 0);
        ANSWER(ACCESS_FLAGS, unsigned, mapping->access);
        ANSWER(RANGE_START_ADDR, CUdeviceptr, range->base);
        ANSWER(RANGE_SIZE, size_t, range->size);
        ANSWER(MAPPING_BASE_ADDR, CUdeviceptr, mapping->base);
        ANSWER(MAPPING_SIZE, size_t, mapping->size);
    default:
        return CUDA_ERROR_NOT_SUPPORTED;
    }
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **outputs,
                                CUdeviceptr address) {
    ENTER();
    for (unsigned i = 0; i < count; i++)
        TRY(describe(attributes[i], outputs[i], address));
    return CUDA_SUCCESS;
}

CUresult cuPointerSetAttribute(const void *value, CUpointer_attribute attribute,
                               CUdeviceptr address) {
    ENTER();
    Allocation *memory = find_allocation(address);
    VALID(memory && attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS);
    memory->syncs_memops = *(const unsigned *)value;
    return CUDA_SUCCESS;
}

CUresult cuMemAddressReserve(CUdeviceptr *base, size_t size, size_t alignment, CUdeviceptr wish,
                             unsigned long long flags) {
    ENTER_CONTEXT();
    NEED(!alignment && !wish && !flags, NOT_SUPPORTED);
    return allocate(base, size, RESERVED, current_context());
}

/* The bytes belong to the reservation, so a handle stands for its size alone. */
CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
                     const CUmemAllocationProp *properties, unsigned long long flags) {
    ENTER();
    VALID(properties && flags == 0);
    *handle = size;
    return CUDA_SUCCESS;
}

CUresult cuMemMap(CUdeviceptr base, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags) {
    ENTER();
    Allocation *reservation = find_allocation(base);
    VALID(reservation && offset == 0 && handle == size && flags == 0);
    for (int i = 0; i < MAX_MAPPINGS; i++) {
        if (reservation->mappings[i].size == 0) {
            reservation->mappings[i] = (Mapping){base, size, CU_MEM_ACCESS_FLAGS_PROT_NONE};
            return CUDA_SUCCESS;
        }
    }
    return CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemSetAccess(CUdeviceptr base, size_t size, const CUmemAccessDesc *grants,
                        size_t count) {
    ENTER();
    Allocation *reservation = find_allocation(base);
    Mapping *mapping = reservation ? find_mapping(reservation, base) : NULL;
    VALID(mapping && mapping->size == size && count == 1);
    mapping->access = grants->flags;
    return CUDA_SUCCESS;
}
