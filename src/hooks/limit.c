/* CUDART_LITE_MEMORY_LIMIT: the device's size, and the memory that handles stand for. Where the
   arguments are wrong, the driver has the error to give. */
#include "hooks/budget.h"
#include "hooks/hook.h"
#include "hooks/made_pools.h"

enum {
    ALIGNMENT = 512
};

static int current_device(void) {
    int device = UNSEEN_DEVICE;
    bare.cuCtxGetDevice(&device);
    return device;
}

HOOK(cuDeviceTotalMem_v2, size_t *total, CUdevice device) {
    TRY(NEXT(cuDeviceTotalMem_v2)(total, device));
    apply_limit(device, NULL, total);
    return CUDA_SUCCESS;
}

HOOK(cuMemGetInfo_v2, size_t *available, size_t *total) {
    TRY(NEXT(cuMemGetInfo_v2)(available, total));
    apply_limit(current_device(), available, total);
    return CUDA_SUCCESS;
}

/* Small blocks share a page, and larger ones take whole pages. */
static size_t cost_of(size_t bytes) {
    if (bytes == 0 || bytes > DEVICE_PAGE / 2)
        return rounded_up(bytes, DEVICE_PAGE);
    return DEVICE_PAGE / (DEVICE_PAGE / rounded_up(bytes, ALIGNMENT));
}

static size_t product(size_t one, size_t other) {
    size_t result = 0;
    return __builtin_mul_overflow(one, other, &result) ? SIZE_MAX : result;
}

/* The first argument of each such function leads to a word, which gets the handle. */
static CUresult settle(CUresult result, int device, size_t cost, const void *handle) {
    if (result == CUDA_SUCCESS)
        spend_on_item(device, *(const uint64_t *)handle, cost);
    else
        give_up_room(device, cost);
    return result;
}

#define ACQUIRES(symbol, bytes, ...)                                                            \
    HOOK(symbol, DECLARATIONS(__VA_ARGS__)) {                                                   \
        const int device = current_device();                                                    \
        const size_t cost = handle ? cost_of(bytes) : 0;                                        \
        if (!set_aside(device, cost))                                                           \
            return CUDA_ERROR_OUT_OF_MEMORY;                                                    \
        return settle(NEXT(symbol)(NAMES_OF(__VA_ARGS__)), device, cost, (const void *)handle); \
    }

ACQUIRES(cuMemAlloc_v2, size, (CUdeviceptr *, handle), (size_t, size))
ACQUIRES(cuMemAllocPitch_v2, product(rounded_up(width, ALIGNMENT), height), (CUdeviceptr *, handle),
         (size_t *, pitch), (size_t, width), (size_t, height), (unsigned, element))

/* An estimate: no query gives the size of an array that is not made for deferred mapping. */
static size_t size_of_array(CUDA_ARRAY3D_DESCRIPTOR shape, unsigned levels) {
    const CUarray_format format = shape.Format;
    const bool is_compressed =
        format >= CU_AD_FORMAT_BC1_UNORM && format <= CU_AD_FORMAT_BC7_UNORM_SRGB;
    const size_t channel =
        format == CU_AD_FORMAT_UNSIGNED_INT8 || format == CU_AD_FORMAT_SIGNED_INT8 ? 1
        : format == CU_AD_FORMAT_UNSIGNED_INT32 || format == CU_AD_FORMAT_SIGNED_INT32 ||
                format == CU_AD_FORMAT_FLOAT
            ? 4
            : 2;
    const size_t row = product(shape.Width, is_compressed ? 1 : channel * shape.NumChannels);
    const size_t first =
        product(product(row, shape.Height ? shape.Height : 1), shape.Depth ? shape.Depth : 1);
    if (shape.Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING))
        return 0;
    return levels > 1 ? product(first / 3, 4) : first;
}

ACQUIRES(cuArrayCreate_v2,
         shape ? size_of_array((CUDA_ARRAY3D_DESCRIPTOR){shape->Width, shape->Height, 0,
                                                         shape->Format, shape->NumChannels, 0},
                               1)
               : 0,
         (CUarray *, handle), (const CUDA_ARRAY_DESCRIPTOR *, shape))
ACQUIRES(cuArray3DCreate_v2, shape ? size_of_array(*shape, 1) : 0, (CUarray *, handle),
         (const CUDA_ARRAY3D_DESCRIPTOR *, shape))
ACQUIRES(cuMipmappedArrayCreate, shape ? size_of_array(*shape, levels) : 0,
         (CUmipmappedArray *, handle), (const CUDA_ARRAY3D_DESCRIPTOR *, shape), (unsigned, levels))

static Item let_go(uint64_t handle) {
    const Item item = ledger_let_go(open_ledger(), ledger_key(BY_HANDLE, handle));
    close_ledger();
    return item;
}

static CUresult unless_it_failed(CUresult result, Item item) {
    if (result != CUDA_SUCCESS && item.key) {
        ledger_hold(open_ledger(), item);
        close_ledger();
    }
    return result;
}

#define RELEASES(symbol, ...)                                               \
    HOOK(symbol, DECLARATIONS(__VA_ARGS__)) {                               \
        const Item item = let_go((uint64_t)handle);                         \
        return unless_it_failed(NEXT(symbol)(NAMES_OF(__VA_ARGS__)), item); \
    }

RELEASES(cuMemFree_v2, (CUdeviceptr, handle))
RELEASES(cuMemFreeAsync, (CUdeviceptr, handle), IN_STREAM)
RELEASES(cuMemFreeAsync_ptsz, (CUdeviceptr, handle), IN_STREAM)
RELEASES(cuArrayDestroy, (CUarray, handle))
RELEASES(cuMipmappedArrayDestroy, (CUmipmappedArray, handle))

HOOK(cuMemCreate, CUmemGenericAllocationHandle *handle, size_t size,
     const CUmemAllocationProp *properties, unsigned long long flags) {
    const int device = properties ? device_at(properties->location) : UNSEEN_DEVICE;
    if (!set_aside(device, size))
        return CUDA_ERROR_OUT_OF_MEMORY;
    const CUresult result = NEXT(cuMemCreate)(handle, size, properties, flags);
    if (result == CUDA_SUCCESS)
        spend_on_physical_memory(device, *handle, size);
    else
        give_up_room(device, size);
    return result;
}

HOOK(cuMemRetainAllocationHandle, CUmemGenericAllocationHandle *handle, void *address) {
    TRY(NEXT(cuMemRetainAllocationHandle)(handle, address));
    ledger_retain(open_ledger(), *handle);
    close_ledger();
    return CUDA_SUCCESS;
}

HOOK(cuMemRelease, CUmemGenericAllocationHandle handle) {
    const uint64_t serial = ledger_serial_of(open_ledger(), handle);
    close_ledger();
    TRY(NEXT(cuMemRelease)(handle));
    ledger_release(open_ledger(), serial);
    close_ledger();
    return CUDA_SUCCESS;
}

HOOK(cuMemMap, CUdeviceptr start, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
     unsigned long long flags) {
    TRY(NEXT(cuMemMap)(start, size, offset, handle, flags));
    ledger_map(open_ledger(), start, size, handle);
    close_ledger();
    return CUDA_SUCCESS;
}

HOOK(cuMemUnmap, CUdeviceptr start, size_t size) {
    TRY(NEXT(cuMemUnmap)(start, size));
    ledger_unmap(open_ledger(), start, size);
    close_ledger();
    return CUDA_SUCCESS;
}
