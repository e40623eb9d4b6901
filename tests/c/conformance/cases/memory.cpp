// Allocation, registration and pointer queries.
#include "fixtures.h"

#include <cstring>
#include <unistd.h>

constexpr size_t HUGE_SIZE = size_t{1} << 50;

CASE(allocation_arguments, PORTABLE) {
    size_t pitch = 7;
    SEE_OUTPUT(cudaMalloc(&out, 0));
    SEE_OUTPUT(cudaMalloc(&out, HUGE_SIZE));
    SEE(cudaMalloc(nullptr, 16));
    SEE(cudaMalloc(nullptr, 0));
    SEE_OUTPUT(cudaMallocHost(&out, 0));
    SEE(cudaMallocHost(nullptr, 16));
    SEE(cudaMallocHost(nullptr, 0));
    SEE_OUTPUT(cudaHostAlloc(&out, 0, 0));
    SEE_OUTPUT(cudaHostAlloc(&out, 0, 99));
    SEE_OUTPUT(cudaHostAlloc(&out, 16, 99));
    SEE(cudaHostAlloc(nullptr, 16, 0));
    SEE(cudaHostAlloc(nullptr, 0, 0));
    SEE_OUTPUT(cudaMallocManaged(&out, 0, cudaMemAttachGlobal));
    SEE_OUTPUT(cudaMallocManaged(&out, 0, 0));
    SEE_OUTPUT(cudaMallocManaged(&out, 16, 0));
    SEE_OUTPUT(cudaMallocManaged(&out, 16, cudaMemAttachHost));
    SEE_OUTPUT(cudaMallocManaged(&out, 16, cudaMemAttachSingle));
    SEE(cudaMallocManaged(nullptr, 16, cudaMemAttachGlobal));
    SEE(cudaMallocManaged(nullptr, 0, cudaMemAttachGlobal));
    SEE_OUTPUT(cudaMallocPitch(&out, &pitch, HUGE_SIZE >> 30, HUGE_SIZE >> 25));
    VALUE(pitch);
    SEE_OUTPUT(cudaMallocPitch(&out, &pitch, 513, 3));
    VALUE(pitch);
    SEE_OUTPUT(cudaMallocPitch(&out, &pitch, 0, 3));
    VALUE(pitch);
    pitch = 7;
    SEE_OUTPUT(cudaMallocPitch(&out, &pitch, 3, 0));
    VALUE(pitch);
    SEE_OUTPUT(cudaMallocPitch(&out, nullptr, 3, 3));
    SEE_OUTPUT(cudaMallocPitch(&out, nullptr, 0, 0));
    SEE(cudaMallocPitch(nullptr, &pitch, 3, 3));

    size_t available = 0;
    size_t total = 0;
    SEE(cudaMemGetInfo(&available, &total));
    VALUE(available > 0 && available < total);
    LOCAL(total);
    SEE(cudaMemGetInfo(nullptr, nullptr));

    int local = 0;
    char *device = device_memory(256);
    char *pinned = pinned_memory(256);
    SEE(cudaFree(&local));
    SEE(cudaFree(device + 16));
    SEE(cudaFree(pinned));
    SEE(cudaFreeHost(&local));
    SEE(cudaFreeHost(device));
    SEE(cudaFree(device));
    SEE(cudaFree(device));
    SEE(cudaFreeHost(pinned));
    SEE(cudaFreeHost(pinned));
    SEE(cudaFree(managed_memory(256)));
    SEE(cudaFree(pool_memory(256)));
}

CASE(host_registration, PORTABLE) {
    char *pages = pageable_memory(64 * KiB);
    unsigned flags = 99;
    SEE_OUTPUT(cudaHostGetDevicePointer(&out, pages, 0));
    SEE(cudaHostGetFlags(&flags, pages));
    VALUE(flags);
    SEE(cudaHostUnregister(pages));
    SEE(cudaHostUnregister(nullptr));
    SEE(cudaHostRegister(nullptr, KiB, 0));
    SEE(cudaHostRegister(pages, 0, 0));
    SEE(cudaHostRegister(pages, KiB, 99));
    SEE(cudaHostRegister(pages, 32 * KiB, cudaHostRegisterMapped));
    SEE(cudaHostRegister(pages, 32 * KiB, 0));
    SEE_OUTPUT(cudaHostGetDevicePointer(&out, pages + 8, 0));
    SEE_OUTPUT(cudaHostGetDevicePointer(&out, pages, 1));
    SEE(cudaHostGetDevicePointer(nullptr, pages, 0));
    SEE(cudaHostGetFlags(nullptr, pages));
    SEE(cudaHostUnregister(pages));
    for (const unsigned asked : {0U, 1U, 2U, 4U, 7U}) {
        void *memory = nullptr;
        MUST(cudaHostAlloc(&memory, 16, asked));
        SEE(cudaHostGetFlags(&flags, memory));
        VALUE(flags);
    }
    SEE(cudaHostGetFlags(&flags, pinned_memory(16)));
    VALUE(flags);
}

static void see_pointer(const char *what, const void *pointer) {
    struct {
        cudaPointerAttributes attributes;
        long guard;
    } guarded;
    memset(&guarded, 0xee, sizeof guarded);
    const long guard = guarded.guard;
    const cudaPointerAttributes &attributes = guarded.attributes;
    const auto relation = [&](const void *alias) { return alias ? 1 + (alias != pointer) : 0; };
    heading(what);
    SEE(cudaPointerGetAttributes(&guarded.attributes, pointer));
    VALUE(attributes.type);
    VALUE(attributes.device);
    VALUE(relation(attributes.devicePointer));
    VALUE(relation(attributes.hostPointer));
#if CUDART_VERSION >= 13000
    VALUE(attributes.reserved[0] == guard);
#endif
    VALUE(guarded.guard == guard);
}

CASE(pointer_attributes, PORTABLE) {
    const int local = 0;
    see_pointer("stack, before any context", &local);
    char *device = device_memory(256);
    see_pointer("null", nullptr);
    see_pointer("stack", &local);
    see_pointer("device", device);
    see_pointer("interior", device + 100);
    see_pointer("pinned", pinned_memory(256) + 1);
    see_pointer("registered", registered_memory(4 * KiB) + 1);
    see_pointer("managed", managed_memory(256) + 1);
    see_pointer("pool", pool_memory(256) + 1);
    in_thread([&] { see_pointer("device, from a thread with no context", device); });
    MUST(cudaFree(device));
    see_pointer("freed", device);
    SEE(cudaPointerGetAttributes(nullptr, &local));
}

CASE(stream_ordered_memory, PER_THREAD | NEEDS_GPU) {
    cudaMemPool_t pool = nullptr;
    cudaMemPool_t current = nullptr;
    SEE(cudaDeviceGetDefaultMemPool(&pool, 1));
    SEE(cudaDeviceGetDefaultMemPool(nullptr, 0));
    SEE(cudaDeviceGetMemPool(&pool, 1));
    SEE(cudaDeviceGetMemPool(nullptr, 0));
    SEE(cudaDeviceSetMemPool(0, nullptr));
    MUST(cudaDeviceGetDefaultMemPool(&pool, 0));
    SEE(cudaDeviceSetMemPool(1, pool));
    SEE(cudaMemPoolDestroy(pool));
    SEE(cudaMemPoolDestroy(nullptr));
    SEE(cudaMemPoolTrimTo(nullptr, 0));
    SEE_OUTPUT(cudaMallocAsync(&out, 0, nullptr));
    SEE_OUTPUT(cudaMallocAsync(&out, HUGE_SIZE, nullptr));
    SEE_OUTPUT(cudaMallocFromPoolAsync(&out, 0, pool, nullptr));
    SEE_OUTPUT(cudaMallocFromPoolAsync(&out, 16, nullptr, nullptr));
    SEE(cudaMallocAsync(nullptr, 16, nullptr));
    SEE(cudaFreeAsync(nullptr, nullptr));
    SEE(cudaFreeAsync(&pool, nullptr));
    SEE(cudaFreeAsync(device_memory(16), nullptr));

    cudaMemPoolProps recipe = {};
    SEE(cudaMemPoolCreate(&pool, &recipe));
    SEE(cudaMemPoolCreate(&pool, nullptr));
    recipe.allocType = cudaMemAllocationTypePinned;
    recipe.location = {cudaMemLocationTypeDevice, 1};
    SEE(cudaMemPoolCreate(&pool, &recipe));
    recipe.location.id = 0;
    SEE(cudaMemPoolCreate(nullptr, &recipe));
    SEE(cudaMemPoolCreate(&pool, &recipe));
    SEE(cudaDeviceSetMemPool(0, pool));
    SEE(cudaDeviceGetMemPool(&current, 0));
    VALUE(current == pool);
    uint64_t value = UINT64_MAX;
    SEE(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &value));
    SEE(cudaMemPoolSetAttribute(pool, static_cast<cudaMemPoolAttr>(99), &value));
    SEE(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, nullptr));
    char *memory = pool_memory(MiB);
    SEE(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &value));
    VALUE(value);
    SEE(cudaFreeAsync(memory, nullptr));
    MUST(cudaStreamSynchronize(nullptr));
    SEE(cudaMemPoolTrimTo(pool, 0));
    SEE(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &value));
    VALUE(value);

    cudaMemAccessDesc access = {recipe.location, cudaMemAccessFlagsProtNone};
    SEE(cudaMemPoolSetAccess(pool, &access, 1));
    SEE(cudaMemPoolSetAccess(pool, nullptr, 0));
    SEE(cudaMemPoolGetAccess(&access.flags, pool, &access.location));
    VALUE(access.flags);
#if CUDART_VERSION >= 13000 // 12.9 crashes
    SEE(cudaMemPoolGetAccess(&access.flags, pool, nullptr));
#endif
    access.location.id = 1;
    SEE(cudaMemPoolSetAccess(pool, &access, 1));
    SEE(cudaMemPoolGetAccess(&access.flags, pool, &access.location));
    SEE(cudaMemPoolDestroy(pool));
}

CASE(memory_shared_between_processes, NEEDS_GPU) {
    struct Handles {
        cudaIpcMemHandle_t memory;
        cudaIpcEventHandle_t event;
    } handles = {};
    int to_child[2] = {};
    int to_parent[2] = {};
    char done = 0;
    MUST(pipe(to_child) || pipe(to_parent));
    if (fork() == 0) {
        void *memory = nullptr;
        cudaEvent_t event = nullptr;
        close(to_child[1]);
        MUST(read(to_child[0], &handles, sizeof handles) != sizeof handles);
        SEE_OUTPUT(cudaIpcOpenMemHandle(&out, handles.memory, 0));
        SEE(cudaIpcOpenMemHandle(nullptr, handles.memory, cudaIpcMemLazyEnablePeerAccess));
        SEE(cudaIpcOpenMemHandle(&memory, handles.memory, cudaIpcMemLazyEnablePeerAccess));
        SEE(cudaIpcOpenEventHandle(&event, handles.event));
        SEE(cudaEventSynchronize(event));
        see_pointer("opened", memory);
        Bytes bytes(8 * MiB);
        SEE(cudaMemcpy(bytes.data(), memory, bytes.size(), cudaMemcpyDeviceToHost));
        VALUE(bytes == pattern(8 * MiB, 1));
        write_to(memory, pattern(8 * MiB, 2));
        SEE(cudaIpcCloseMemHandle(memory));
        SEE(cudaIpcCloseMemHandle(nullptr));
        exit(write(to_parent[1], &done, 1) != 1);
    }
    close(to_parent[1]);
    char *memory = device_memory(8 * MiB);
    cudaEvent_t event = new_event(cudaEventInterprocess | cudaEventDisableTiming);
    write_to(memory, pattern(8 * MiB, 1));
    MUST(cudaEventRecord(event, nullptr));
    SEE(cudaIpcGetMemHandle(&handles.memory, &done));
    SEE(cudaIpcGetEventHandle(&handles.event, new_event()));
    SEE(cudaIpcGetMemHandle(&handles.memory, memory));
    SEE(cudaIpcGetEventHandle(&handles.event, event));
    SEE_OUTPUT(cudaIpcOpenMemHandle(&out, handles.memory, cudaIpcMemLazyEnablePeerAccess));
    MUST(write(to_child[1], &handles, sizeof handles) != sizeof handles);
    MUST(read(to_parent[0], &done, 1) != 1);
    VALUE(read_back(memory, 8 * MiB) == pattern(8 * MiB, 2));
}

CASE(boxes_whose_rows_overflow, NEEDS_GPU) {
    constexpr size_t HALF = size_t{1} << 32;
    for (const size_t width : {size_t{0}, size_t{1}, size_t{1} << 31, HALF << 8, SIZE_MAX}) {
        std::string results = listed(width) + ":";
        for (const cudaExtent rows : {cudaExtent{0, HALF, HALF},
                                      {0, HALF + 1, HALF},
                                      {0, SIZE_MAX, 2},
                                      {0, SIZE_MAX / 2 + 2, 2},
                                      {0, SIZE_MAX, 1},
                                      {0, HALF, 1}}) {
            cudaPitchedPtr box = {untouched(), 7, 7, 7};
            results += listed(cudaMalloc3D(&box, {width, rows.height, rows.depth}));
            results += box.ptr == untouched() ? "u" : box.ptr ? "w" : "n";
        }
        heading(results);
    }
}
