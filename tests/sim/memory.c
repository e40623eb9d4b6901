/* Allocations, and what the driver can tell about an address. */
#include "model.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    MEMORY_OF_CONTEXT = 256 << 20,
    DEVICE_PAGE = 2 << 20,
    ALIGNMENT = 512
};

static Allocation *allocations;

Allocation *find_allocation(CUdeviceptr address) {
    Allocation *found = allocations;
    while (found && address - found->base >= found->size)
        found = found->next;
    return found;
}

Mapping *find_mapping(Allocation *allocation, CUdeviceptr address) {
    for (int i = 0; i < MAX_MAPPINGS; i++)
        if (address - allocation->mappings[i].base < allocation->mappings[i].size)
            return &allocation->mappings[i];
    return NULL;
}

static char *map(size_t size, int protection) {
    return mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

static void track(CUdeviceptr base, char *bytes, size_t size, MemoryKind kind, CUcontext context) {
    static unsigned long long last_id;
    Allocation *allocation = new_zeroed(sizeof *allocation);
    *allocation = (Allocation){.kind = kind,
                               .base = base,
                               .size = size,
                               .bytes = bytes,
                               .context = kind < POOLED ? context : NULL,
                               .device = context->device,
                               .id = ++last_id,
                               .next = allocations};
    if (kind != RESERVED)
        allocation->mappings[0] = (Mapping){base, size, CU_MEM_ACCESS_FLAGS_PROT_READWRITE, 0, 0};
    allocations = allocation;
}

static size_t available_on(int device) {
    size_t available = DEVICE_MEMORY - MEMORY_OF_CONTEXT - ((size_t)setting("SIM_TAKEN", 0) << 30);
    for (const Allocation *memory = allocations; memory; memory = memory->next)
        if (memory->device == device && (memory->kind == DEVICE || memory->kind == POOLED))
            available -= memory->size;
    return available;
}

static bool fits_on_device(CUcontext context, size_t size) {
    const size_t available = available_on(context->device);
    if (size > available - context->graph_bytes && context->live_graphs == 0 &&
        size <= DEVICE_MEMORY)
        context->graph_bytes = 0;
    return size <= available - context->graph_bytes;
}

/* Small blocks share a page while it is in use, and the others begin one. */
static char *addresses_on_device(size_t size, CUcontext context) {
    static char *page;
    static size_t used;
    bool is_in_use = false;
    for (const Allocation *memory = allocations; memory && !is_in_use; memory = memory->next)
        is_in_use = memory->base - (CUdeviceptr)page < DEVICE_PAGE && memory->context == context;
    if (!is_in_use || size > DEVICE_PAGE - used) {
        char *wider = map(size + 2 * (size_t)DEVICE_PAGE, PROT_NONE);
        if (wider == MAP_FAILED)
            return wider;
        wider += -(uintptr_t)wider % DEVICE_PAGE;
        if (size > DEVICE_PAGE)
            return wider;
        page = wider;
        used = 0;
    }
    char *block = page + used;
    used += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return block;
}

CUresult allocate(CUdeviceptr *address, size_t size, MemoryKind kind, CUcontext context) {
    TRY(check_no_capture());
    VALID(address && size > 0);
    if (!(kind == DEVICE || kind == POOLED
              ? fits_on_device(context, size)
              : size <= (kind == RESERVED ? 8 * DEVICE_MEMORY : DEVICE_MEMORY)))
        return logged(CUDA_ERROR_OUT_OF_MEMORY, "the device is full");
    char *bytes = map(size, PROT_READ | PROT_WRITE);
    char *base = kind == PINNED || kind == MANAGED ? bytes
                 : kind == DEVICE                  ? addresses_on_device(size, context)
                                                   : map(size, PROT_NONE);
    NEED(bytes != MAP_FAILED && base != MAP_FAILED, OUT_OF_MEMORY);
    *address = (CUdeviceptr)base;
    track(*address, bytes, size, kind, context);
    return CUDA_SUCCESS;
}

/* The addresses stay reserved, so a stale pointer never names something newer. */
void release(Allocation *allocation) {
    Allocation **link = &allocations;
    while (*link != allocation)
        link = &(*link)->next;
    *link = allocation->next;
    if (allocation->kind != REGISTERED)
        madvise(allocation->bytes, allocation->size, MADV_DONTNEED);
    if (allocation->shared_file)
        close(allocation->shared_file);
    free(allocation);
}

size_t used_in(CUmemoryPool pool) {
    size_t bytes = 0;
    for (const Allocation *memory = allocations; memory; memory = memory->next)
        bytes += memory->pool == pool ? memory->size : 0;
    return bytes;
}

void release_memory_of(CUcontext context) {
    for (Allocation *allocation = allocations, *next = NULL; allocation; allocation = next) {
        next = allocation->next;
        if (allocation->context == context)
            release(allocation);
    }
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
    ENTER_CONTEXT();
    return allocate(address, size, DEVICE, current_context());
}

CUresult cuMemAllocPitch(CUdeviceptr *address, size_t *pitch, size_t width, size_t height,
                         unsigned element_size) {
    ENTER_CONTEXT();
    VALID(element_size == 4 || element_size == 8 || element_size == 16);
    *pitch = (width + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return allocate(address, *pitch * height, DEVICE, current_context());
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t size, unsigned flags) {
    ENTER_CONTEXT();
    VALID(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST);
    return allocate(address, size, MANAGED, current_context());
}

CUresult cuMemHostAlloc(void **memory, size_t size, unsigned flags) {
    CUdeviceptr address = 0;
    ENTER_CONTEXT();
    VALID(flags < 8);
    TRY(allocate(&address, size, PINNED, current_context()));
    allocations->flags = flags & CU_MEMHOSTALLOC_WRITECOMBINED;
    *memory = (void *)address;
    return CUDA_SUCCESS;
}

CUresult cuMemHostRegister(void *memory, size_t size, unsigned flags) {
    ENTER_CONTEXT();
    TRY(check_no_capture());
    NEED(!setting("SIM_NO_REGISTERING", 0), NOT_SUPPORTED);
    await_no_copies(current_context());
    VALID(memory && size > 0 && size <= DEVICE_MEMORY && flags < 16);
    NEED(!find_allocation((CUdeviceptr)memory), HOST_MEMORY_ALREADY_REGISTERED);
    track((CUdeviceptr)memory, memory, size, REGISTERED, current_context());
    return CUDA_SUCCESS;
}

static CUresult free_between(CUdeviceptr address, MemoryKind first, MemoryKind last) {
    TRY(check_no_capture());
    if (!address)
        return CUDA_SUCCESS;
    Allocation *allocation = find_allocation(address);
    VALID(allocation && allocation->base == address && allocation->kind >= first &&
          allocation->kind <= last);
    if (allocation->context)
        await_context(allocation->context);
    release(allocation);
    return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
    ENTER_CONTEXT();
    return free_between(address, DEVICE, POOLED);
}

CUresult cuMemFreeHost(void *memory) {
    ENTER_CONTEXT();
    return free_between((CUdeviceptr)memory, PINNED, PINNED);
}

CUresult cuMemHostUnregister(void *memory) {
    ENTER_CONTEXT();
    VALID(memory);
    NEED(find_allocation((CUdeviceptr)memory), HOST_MEMORY_NOT_REGISTERED);
    return free_between((CUdeviceptr)memory, REGISTERED, REGISTERED);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *alias, void *memory, unsigned flags) {
    ENTER_CONTEXT();
    VALID(flags == 0 && find_allocation((CUdeviceptr)memory));
    *alias = (CUdeviceptr)memory + ((CUdeviceptr)setting("SIM_OTHER_ADDRESSES", 0) << 48);
    return CUDA_SUCCESS;
}

CUresult cuMemHostGetFlags(unsigned *flags, void *memory) {
    ENTER_CONTEXT();
    const Allocation *allocation = find_allocation((CUdeviceptr)memory);
    VALID(flags && allocation);
    *flags = allocation->flags | CU_MEMHOSTALLOC_DEVICEMAP;
    return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *available, size_t *total) {
    ENTER_CONTEXT();
    if (available)
        *available = available_on(current_context()->device) - current_context()->graph_bytes;
    if (total)
        *total = DEVICE_MEMORY;
    return CUDA_SUCCESS;
}

size_t sim_registered_bytes(void) {
    LOCKED();
    size_t bytes = 0;
    for (const Allocation *memory = allocations; memory; memory = memory->next)
        bytes += memory->kind == REGISTERED ? memory->size : 0;
    return bytes;
}

unsigned sim_live_allocations(void) {
    LOCKED();
    unsigned count = 0;
    for (const Allocation *memory = allocations; memory; memory = memory->next)
        count += memory->kind != REGISTERED;
    return count;
}
