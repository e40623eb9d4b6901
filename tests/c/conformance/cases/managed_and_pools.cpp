// Advice about managed memory, and pools that cross between processes.
#include "fixtures.h"

#include <sys/socket.h>
#include <unistd.h>

CASE(managed_advice, PER_THREAD | NEEDS_GPU) {
    constexpr size_t SIZE = 2 * MiB;
    void *memory = managed_memory(SIZE);
    const auto attribute = [&](cudaMemRangeAttribute which) {
        int value = 77;
        SEE(cudaMemRangeGetAttribute(&value, sizeof value, which, memory, SIZE));
        return value;
    };
    cudaMemLocation on_host = {cudaMemLocationTypeHost, 0};
    SEE(cudaMemAdvise(memory, SIZE, cudaMemAdviseSetReadMostly, ON_DEVICE));
    VALUE(attribute(cudaMemRangeAttributeReadMostly));
    SEE(cudaMemAdvise(memory, SIZE, cudaMemAdviseUnsetReadMostly, ON_DEVICE));
    SEE(cudaMemAdvise(memory, SIZE, cudaMemAdviseSetPreferredLocation, on_host));
    VALUE(attribute(cudaMemRangeAttributePreferredLocation));
    SEE(cudaMemPrefetchAsync(memory, SIZE, ON_DEVICE, 0, nullptr));
    VALUE(attribute(cudaMemRangeAttributeLastPrefetchLocation));
#if CUDART_VERSION >= 13000
    size_t size = SIZE;
    size_t start = 0;
    SEE(cudaMemPrefetchBatchAsync(&memory, &size, 1, &on_host, &start, 1, 0, nullptr));
    SEE(cudaMemPrefetchBatchAsync(&memory, &size, 1, &on_host, &start, 1, 0, new_stream()));
    VALUE(attribute(cudaMemRangeAttributeLastPrefetchLocation));
    SEE(cudaMemDiscardBatchAsync(&memory, &size, 1, 0, nullptr));
    SEE(cudaMemDiscardAndPrefetchBatchAsync(&memory, &size, 1, &on_host, &start, 1, 0, nullptr));
#endif
    SEE(cudaMemAdvise(memory, SIZE, static_cast<cudaMemoryAdvise>(99), ON_DEVICE));
    SEE(cudaMemAdvise(memory, SIZE, cudaMemAdviseSetAccessedBy, {cudaMemLocationTypeDevice, 1}));
    SEE(cudaMemAdvise(memory, 0, cudaMemAdviseSetReadMostly, ON_DEVICE));
    SEE(cudaMemAdvise(device_memory(SIZE), SIZE, cudaMemAdviseSetReadMostly, ON_DEVICE));
    SEE(cudaMemPrefetchAsync(memory, SIZE, {cudaMemLocationTypeDevice, 1}, 0, nullptr));
    SEE(cudaMemPrefetchAsync(memory, 0, ON_DEVICE, 0, nullptr));
    SEE(cudaMemPrefetchAsync(memory, SIZE, ON_DEVICE, 1, nullptr));
    VALUE(attribute(static_cast<cudaMemRangeAttribute>(99)));
}

// The descriptor and the exported pointer travel over a socket pair.
struct Parcel {
    cudaMemPoolPtrExportData pointer = {};
    iovec data = {&pointer, sizeof pointer};
    alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
    msghdr message = {nullptr, 0, &data, 1, control, sizeof control, 0};
    int &descriptor() {
        return *reinterpret_cast<int *>(CMSG_DATA(reinterpret_cast<cmsghdr *>(control)));
    }
};

CASE(pool_shared_between_processes, NEEDS_GPU) {
    const auto type = cudaMemHandleTypePosixFileDescriptor;
    int ends[2] = {};
    char done = 0;
    Parcel parcel;
    cudaMemPool_t pool = nullptr;
    void *memory = nullptr;
    MUST(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    if (fork() == 0) {
        close(ends[0]);
        MUST(recvmsg(ends[1], &parcel.message, 0) != sizeof parcel.pointer);
        MUST(cudaSetDevice(0));
        SEE(cudaMemPoolImportFromShareableHandle(
            &pool, reinterpret_cast<void *>(intptr_t{parcel.descriptor()}), type, 0));
        const cudaMemAccessDesc access = {ON_DEVICE, cudaMemAccessFlagsProtReadWrite};
        MUST(cudaMemPoolSetAccess(pool, &access, 1));
        SEE(cudaMemPoolImportPointer(&memory, pool, &parcel.pointer));
        VALUE(read_back(memory, KiB) == pattern(KiB, 1));
        exit(write(ends[1], &done, 1) != 1);
    }
    close(ends[1]);
    cudaMemPoolProps recipe = {};
    recipe.allocType = cudaMemAllocationTypePinned;
    recipe.handleTypes = type;
    recipe.location = ON_DEVICE;
    MUST(cudaMemPoolCreate(&pool, &recipe));
#if CUDART_VERSION >= 13000
    cudaMemPool_t told = nullptr;
    SEE(cudaMemSetMemPool(&recipe.location, recipe.allocType, pool));
    SEE(cudaMemGetMemPool(&told, &recipe.location, recipe.allocType));
    VALUE(told == pool);
    SEE(cudaMemGetDefaultMemPool(&told, &recipe.location, recipe.allocType));
    VALUE(told == pool);
#else
    MUST(cudaDeviceSetMemPool(0, pool));
#endif
    memory = pool_memory(KiB);
    write_to(memory, pattern(KiB, 1));
    *reinterpret_cast<cmsghdr *>(parcel.control) = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    SEE(cudaMemPoolExportToShareableHandle(&parcel.descriptor(), pool, type, 0));
    SEE(cudaMemPoolExportPointer(&parcel.pointer, memory));
    MUST(sendmsg(ends[0], &parcel.message, 0) != sizeof parcel.pointer);
    MUST(read(ends[0], &done, 1) != 1);
}
