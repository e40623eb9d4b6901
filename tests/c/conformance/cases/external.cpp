// Memory and semaphores that another API made: the driver's own memory, and Vulkan's semaphores.
#include "graphs.h"

#include <cstring>
#include <dlfcn.h>

CASE(external_memory, NEEDS_GPU) {
    constexpr size_t SIZE = 2 * MiB;
    MUST(cudaFree(nullptr));
    CUmemAllocationProp recipe = {};
    CUmemGenericAllocationHandle allocation = 0;
    recipe.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    recipe.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    recipe.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
    MUST(DRIVER(cuMemCreate)(&allocation, SIZE, &recipe, 0));

    // The reserved tails are left dirty, as programs that predate them do.
    cudaExternalMemoryHandleDesc handle;
    cudaExternalMemoryBufferDesc range;
    cudaExternalMemory_t memory = nullptr;
    memset(&handle, 0xee, sizeof handle);
    memset(&range, 0xee, sizeof range);
    memset(&handle, 0, offsetof(cudaExternalMemoryHandleDesc, reserved));
    SEE(cudaImportExternalMemory(&memory, nullptr));
    SEE(cudaImportExternalMemory(&memory, &handle));
    handle.type = cudaExternalMemoryHandleTypeOpaqueFd;
    handle.size = SIZE;
    const auto import = [&] {
        MUST(DRIVER(cuMemExportToShareableHandle)(&handle.handle.fd, allocation,
                                                  recipe.requestedHandleTypes, 0));
        SEE(cudaImportExternalMemory(&memory, &handle));
    };
    import();
    memset(handle.reserved, 0, sizeof handle.reserved);
    import();
    void *buffers[2] = {};
    range.offset = range.flags = 0;
    range.size = SIZE;
    SEE(cudaExternalMemoryGetMappedBuffer(&buffers[0], memory, &range));
    memset(range.reserved, 0, sizeof range.reserved);
    SEE(cudaExternalMemoryGetMappedBuffer(&buffers[0], memory, &range));
    SEE(cudaExternalMemoryGetMappedBuffer(&buffers[1], memory, &range));
    SEE(cudaExternalMemoryGetMappedBuffer(&buffers[1], memory, nullptr));
    write_to(buffers[0], pattern(KiB, 1));
    VALUE(buffers[0] != buffers[1] && read_back(buffers[1], KiB) == pattern(KiB, 1));

    const cudaExternalMemoryMipmappedArrayDesc image = {0, BYTE_4, {64, 32, 0}, 0, 2, {}};
    cudaMipmappedArray_t mipmap = nullptr;
    cudaArray_t level = nullptr;
    cudaExtent extent = {};
    SEE(cudaExternalMemoryGetMappedMipmappedArray(&mipmap, memory, &image));
    SEE(cudaGetMipmappedArrayLevel(&level, mipmap, 1));
    SEE(cudaArrayGetInfo(nullptr, &extent, nullptr, level));
    heading(listed(extent.width, extent.height));
    SEE(cudaDestroyExternalMemory(memory));
    SEE(cudaDestroyExternalMemory(nullptr));
}

// Vulkan's headers are not needed for so little: a timeline semaphore that the host can read.
class TimelineSemaphore {
  public:
    TimelineSemaphore() : loader_(dlopen("libvulkan.so.1", RTLD_NOW)) {
        const struct {
            Header header;
            const char *name;
            unsigned version;
            const char *engine;
            unsigned engine_version, api;
        } application = {{0}, "", 0, "", 0, 1U << 22 | 2U << 12};
        const struct {
            Header header;
            unsigned flags;
            const void *application;
            Names layers, extensions;
        } instance_info = {{1}, 0, &application, {}, {}};
        void *instance = nullptr;
        void *gpu = nullptr;
        unsigned count = 1;
        if (!loader_ || call("vkCreateInstance", &instance_info, nullptr, &instance) != 0 ||
            call("vkEnumeratePhysicalDevices", instance, &count, &gpu) < 0 || !gpu)
            skip_case("no Vulkan device");
        const float priority = 1;
        const char *const extension = "VK_KHR_external_semaphore_fd";
        const struct {
            Header header;
            unsigned enabled;
        } timelines = {{1000207000}, 1};
        const struct {
            Header header;
            unsigned flags, family, count;
            const float *priorities;
        } queue = {{2}, 0, 0, 1, &priority};
        const struct {
            Header header;
            unsigned flags, queue_count;
            const void *queues;
            Names layers, extensions;
            void *features;
        } device_info = {{3, &timelines}, 0, 1, &queue, {}, {1, &extension}, nullptr};
        MUST(call("vkCreateDevice", gpu, &device_info, nullptr, &device_));
        const struct {
            Header header;
            unsigned type;
            uint64_t value;
        } timeline = {{1000207002}, 1, 0};
        const struct {
            Header header;
            unsigned handle_types;
        } exported = {{1000077000, &timeline}, 1};
        const struct {
            Header header;
            unsigned flags;
        } semaphore_info = {{9, &exported}, 0};
        MUST(call("vkCreateSemaphore", device_, &semaphore_info, nullptr, &semaphore_));
    }
    int descriptor() const {
        const struct {
            Header header;
            void *semaphore;
            unsigned handle_type;
        } request = {{1000079001}, semaphore_, 1};
        const auto look_up = reinterpret_cast<void *(*)(void *, const char *)>(
            dlsym(loader_, "vkGetDeviceProcAddr"));
        int descriptor = -1;
        MUST(reinterpret_cast<int (*)(void *, const void *, int *)>(
            look_up(device_, "vkGetSemaphoreFdKHR"))(device_, &request, &descriptor));
        return descriptor;
    }
    uint64_t value() const {
        uint64_t value = 0;
        MUST(call("vkGetSemaphoreCounterValue", device_, semaphore_, &value));
        return value;
    }

  private:
    struct Header {
        int type;
        const void *next = nullptr;
    };
    struct Names {
        unsigned count;
        const char *const *names;
    };
    template <typename... Arguments> int call(const char *name, Arguments... arguments) const {
        return reinterpret_cast<int (*)(Arguments...)>(dlsym(loader_, name))(arguments...);
    }
    void *loader_;
    void *device_ = nullptr;
    void *semaphore_ = nullptr;
};

CASE(external_semaphores, PER_THREAD | NEEDS_GPU) {
    const TimelineSemaphore timeline;
    cudaExternalSemaphoreHandleDesc handle = {};
    cudaExternalSemaphore_t semaphore = nullptr;
    SEE(cudaImportExternalSemaphore(&semaphore, nullptr));
    SEE(cudaImportExternalSemaphore(&semaphore, &handle));
    handle.type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd;
    handle.handle.fd = timeline.descriptor();
    SEE(cudaImportExternalSemaphore(&semaphore, &handle));
    cudaExternalSemaphoreSignalParams signal = {};
    cudaExternalSemaphoreWaitParams wait = {};
    signal.params.fence.value = wait.params.fence.value = 5;
    SEE(cudaSignalExternalSemaphoresAsync(&semaphore, &signal, 1, nullptr));
    SEE(cudaWaitExternalSemaphoresAsync(&semaphore, &wait, 1, nullptr));
    MUST(cudaDeviceSynchronize());
    VALUE(timeline.value());
    signal.reserved[3] = wait.reserved[3] = 1;
    signal.params.fence.value = 6;
    SEE(cudaSignalExternalSemaphoresAsync(&semaphore, &signal, 1, nullptr));
    SEE(cudaWaitExternalSemaphoresAsync(&semaphore, &wait, 1, nullptr));
    SEE(cudaSignalExternalSemaphoresAsync(nullptr, nullptr, 0, nullptr));
    signal.reserved[3] = wait.reserved[3] = 0;

    cudaGraph_t graph = new_graph();
    cudaGraphNode_t signalling = nullptr, waiting = nullptr;
    const cudaExternalSemaphoreSignalNodeParams signals = {&semaphore, &signal, 1};
    const cudaExternalSemaphoreWaitNodeParams waits = {&semaphore, &wait, 1};
    cudaExternalSemaphoreSignalNodeParams told_signals = {};
    cudaExternalSemaphoreWaitNodeParams told_waits = {};
    SEE(cudaGraphAddExternalSemaphoresSignalNode(&signalling, graph, nullptr, 0, &signals));
    SEE(cudaGraphAddExternalSemaphoresWaitNode(&waiting, graph, &signalling, 1, &waits));
    signal.params.fence.value = wait.params.fence.value = 8;
    SEE(cudaGraphExternalSemaphoresSignalNodeSetParams(signalling, &signals));
    SEE(cudaGraphExternalSemaphoresWaitNodeSetParams(waiting, &waits));
    MUST(cudaGraphExternalSemaphoresSignalNodeGetParams(signalling, &told_signals));
    MUST(cudaGraphExternalSemaphoresWaitNodeGetParams(waiting, &told_waits));
    heading(listed(told_signals.paramsArray->params.fence.value,
                   told_waits.paramsArray->params.fence.value));
    cudaGraphExec_t exec = instantiate(graph);
    run(exec);
    VALUE(timeline.value());
    signal.params.fence.value = wait.params.fence.value = 9;
    SEE(cudaGraphExecExternalSemaphoresSignalNodeSetParams(exec, signalling, &signals));
    SEE(cudaGraphExecExternalSemaphoresWaitNodeSetParams(exec, waiting, &waits));
    run(exec);
    VALUE(timeline.value());
    SEE(cudaDestroyExternalSemaphore(semaphore));
}
