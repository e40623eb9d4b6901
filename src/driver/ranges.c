#include "driver/ranges.h"

#include "os/pages.h"

enum {
    UNKNOWN_TO_DRIVER = 0,
    UNUSABLE = -1
};

/* An address that is reserved but not mapped has a range size but no memory type. */
static int memory_type(uintptr_t address) {
    CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                        CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                                        CU_POINTER_ATTRIBUTE_IS_MANAGED};
    int type = UNKNOWN_TO_DRIVER;
    size_t range_size = 0;
    unsigned managed = 0;
    void *outputs[] = {&type, &range_size, &managed};
    if (bare.cuPointerGetAttributes(3, attributes, outputs, address) != CUDA_SUCCESS || managed)
        return UNUSABLE;
    return type == UNKNOWN_TO_DRIVER && range_size != 0 ? UNUSABLE : type;
}

bool is_unknown_to_driver(uintptr_t address) {
    return memory_type(address) == UNKNOWN_TO_DRIVER;
}

bool is_pinned(const void *address) {
    return memory_type((uintptr_t)address) == CU_MEMORYTYPE_HOST;
}

bool is_pageable_range(uintptr_t start, size_t size) {
    return size > 0 && is_unknown_to_driver(start) && is_unknown_to_driver(start + size - 1) &&
           is_mapped(start, size);
}

typedef struct {
    CUcontext context; /* NULL for memory pools and VMM mappings (cuMemMap) */
    unsigned type, managed, access;
    int device;
    CUdeviceptr range_start, mapping_start;
    size_t range_size, mapping_size;
} Placement;

static bool locate(CUdeviceptr address, Placement *at) {
    CUpointer_attribute attributes[] = {
        CU_POINTER_ATTRIBUTE_CONTEXT,           CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
        CU_POINTER_ATTRIBUTE_IS_MANAGED,        CU_POINTER_ATTRIBUTE_ACCESS_FLAGS,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,    CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
        CU_POINTER_ATTRIBUTE_MAPPING_SIZE};
    void *outputs[] = {(void *)&at->context, &at->type,       &at->managed,
                       &at->access,          &at->device,     &at->range_start,
                       &at->mapping_start,   &at->range_size, &at->mapping_size};
    *at = (Placement){0};
    return bare.cuPointerGetAttributes(sizeof outputs / sizeof *outputs, attributes, outputs,
                                       address) == CUDA_SUCCESS;
}

/* The range size includes reserved but unmapped addresses, so each mapping is checked. */
MemoryKind kind_of_range(CUdeviceptr start, size_t size, CUcontext context, int device) {
    Placement at = {0};
    const CUdeviceptr end = start + size;
    for (CUdeviceptr next = start; next < end; next = at.mapping_start + at.mapping_size) {
        if (!locate(next, &at) || at.type != CU_MEMORYTYPE_DEVICE || at.managed ||
            at.device != device ||
            (at.context ? at.context != context
                        : at.access != CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE) ||
            end > at.range_start + at.range_size || at.mapping_start + at.mapping_size <= next)
            return OTHER_MEMORY;
    }
    return size == 0 ? OTHER_MEMORY : at.context ? OWN_MEMORY : POOLED_MEMORY;
}
