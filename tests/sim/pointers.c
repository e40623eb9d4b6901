/* Pointer queries. */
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
        ANSWER(DEVICE_ORDINAL, int, memory->kind == RESERVED ? mapping->device : memory->device);
        ANSWER(DEVICE_POINTER, CUdeviceptr, memory != &unknown && current_context() ? address : 0);
        ANSWER(HOST_POINTER, CUdeviceptr, on_host || memory->kind == MANAGED ? address : 0);
        ANSWER(ACCESS_FLAGS, unsigned,
               !current_context() || may_reach(current_context()->device, address) ? mapping->access
                                                                                   : 0);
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
