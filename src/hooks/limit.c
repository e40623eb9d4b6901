/* CUDART_LITE_MEMORY_LIMIT: the device's size, and the memory that handles stand for. Where the
   arguments are wrong, the driver has the error to give. */
#include "hooks/accounts.h"
#include "hooks/array_size.h"
#include "hooks/budget.h"
#include "hooks/hook.h"
#include "hooks/made_pools.h"

#include <stdatomic.h>

enum {
    ALIGNMENT = 512
};

HOOK(cuDeviceTotalMem_v2, size_t *total, CUdevice device) {
    TRY(NEXT(cuDeviceTotalMem_v2)(total, device));
    apply_limit(device, NULL, total);
    return CUDA_SUCCESS;
}

HOOK(cuMemGetInfo_v2, size_t *available, size_t *total) {
    TRY(NEXT(cuMemGetInfo_v2)(available, total));
    apply_limit(current_owner().device, available, total);
    return CUDA_SUCCESS;
}

/* What fits in a page gets its share of one, and the rest takes whole pages. */
static size_t cost_of(size_t bytes) {
    if (bytes == 0 || bytes > DEVICE_PAGE)
        return rounded_up(bytes, DEVICE_PAGE);
    const unsigned units = DEVICE_PAGE / ALIGNMENT;
    return DEVICE_PAGE / (units / (((unsigned)bytes + ALIGNMENT - 1) / ALIGNMENT));
}

/* The driver puts pools below plain memory, so their frees need no look at the ledger. */
static _Atomic uint64_t lowest_address = UINT64_MAX;

static void note_address(uint64_t address) {
    uint64_t lowest = lowest_address;
    while (address < lowest && !atomic_compare_exchange_weak(&lowest_address, &lowest, address))
        continue;
}

typedef struct {
    Owner owner;
    size_t cost;
    bool is_address, shares_page;
} Purchase;

static bool begin_purchase(Purchase *purchase, size_t bytes, bool is_address) {
    *purchase =
        (Purchase){current_owner(), cost_of(bytes), is_address, is_address && bytes <= DEVICE_PAGE};
    return set_aside(purchase->owner.device, purchase->cost, purchase->shares_page);
}

/* The first argument of each such function leads to a word, which gets the handle. */
static CUresult end_purchase(const Purchase *purchase, CUresult result, const uint64_t *handle) {
    if (result != CUDA_SUCCESS) {
        give_up_room(purchase->owner.device, purchase->cost);
    } else if (purchase->cost > 0) {
        if (purchase->is_address)
            note_address(*handle);
        spend_on_item(purchase->owner, *handle, purchase->cost, purchase->shares_page);
    }
    return result;
}

#define ACQUIRES(symbol, is_address, bytes, ...)                                                 \
    HOOK(symbol, DECLARATIONS(__VA_ARGS__)) {                                                    \
        Purchase purchase;                                                                       \
        if (!begin_purchase(&purchase, handle ? (bytes) : 0, is_address))                        \
            return CUDA_ERROR_OUT_OF_MEMORY;                                                     \
        return end_purchase(&purchase, NEXT(symbol)(NAMES_OF(__VA_ARGS__)), (uint64_t *)handle); \
    }

ACQUIRES(cuMemAlloc_v2, true, size, (CUdeviceptr *, handle), (size_t, size))
ACQUIRES(cuMemAllocPitch_v2, true, product(rounded_up(width, ALIGNMENT), height),
         (CUdeviceptr *, handle), (size_t *, pitch), (size_t, width), (size_t, height),
         (unsigned, element))
ACQUIRES(cuArrayCreate_v2, false,
         shape ? size_of_array(&(CUDA_ARRAY3D_DESCRIPTOR){shape->Width, shape->Height, 0,
                                                          shape->Format, shape->NumChannels, 0},
                               1)
               : 0,
         (CUarray *, handle), (const CUDA_ARRAY_DESCRIPTOR *, shape))
ACQUIRES(cuArray3DCreate_v2, false, size_of_array(shape, 1), (CUarray *, handle),
         (const CUDA_ARRAY3D_DESCRIPTOR *, shape))
ACQUIRES(cuMipmappedArrayCreate, false, size_of_array(shape, levels), (CUmipmappedArray *, handle),
         (const CUDA_ARRAY3D_DESCRIPTOR *, shape), (unsigned, levels))

#define RELEASES(symbol, may_be_held, ...)                           \
    HOOK(symbol, DECLARATIONS(__VA_ARGS__)) {                        \
        if (!(may_be_held))                                          \
            return NEXT(symbol)(NAMES_OF(__VA_ARGS__));              \
        const Release release = begin_release((uint64_t)handle);     \
        const CUresult result = NEXT(symbol)(NAMES_OF(__VA_ARGS__)); \
        end_release(&release, (uint64_t)handle, result);             \
        return result;                                               \
    }

RELEASES(cuMemFree_v2, true, (CUdeviceptr, handle))
RELEASES(cuMemFreeAsync, handle >= lowest_address, (CUdeviceptr, handle), IN_STREAM)
RELEASES(cuMemFreeAsync_ptsz, handle >= lowest_address, (CUdeviceptr, handle), IN_STREAM)
RELEASES(cuArrayDestroy, true, (CUarray, handle))
RELEASES(cuMipmappedArrayDestroy, true, (CUmipmappedArray, handle))

HOOK(cuMemCreate, CUmemGenericAllocationHandle *handle, size_t size,
     const CUmemAllocationProp *properties, unsigned long long flags) {
    const int device = properties ? device_at(properties->location) : UNSEEN_DEVICE;
    if (!set_aside(device, size, false))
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
    unlock_budgets();
    return CUDA_SUCCESS;
}

HOOK(cuMemRelease, CUmemGenericAllocationHandle handle) {
    const uint64_t serial = ledger_serial_of(open_ledger(), handle);
    unlock_budgets();
    TRY(NEXT(cuMemRelease)(handle));
    ledger_release(open_ledger(), serial);
    unlock_budgets();
    return CUDA_SUCCESS;
}

HOOK(cuMemMap, CUdeviceptr start, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
     unsigned long long flags) {
    TRY(NEXT(cuMemMap)(start, size, offset, handle, flags));
    ledger_map(open_ledger(), start, size, handle);
    unlock_budgets();
    return CUDA_SUCCESS;
}

HOOK(cuMemUnmap, CUdeviceptr start, size_t size) {
    TRY(NEXT(cuMemUnmap)(start, size));
    ledger_unmap(open_ledger(), start, size);
    unlock_budgets();
    return CUDA_SUCCESS;
}
