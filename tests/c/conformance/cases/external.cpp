// Memory and semaphores that another API made: the driver's own memory, and Vulkan's semaphores.
#include "graphs.h"
#include "timeline_semaphore.h"

#include <cstring>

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
    zero_through(handle, handle.flags);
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
    zero_after(handle, handle.flags);
    import();
    void *buffers[2] = {};
    range.offset = range.flags = 0;
    range.size = SIZE;
    SEE(cudaExternalMemoryGetMappedBuffer(&buffers[0], memory, &range));
    zero_after(range, range.flags);
    SEE(cudaExternalMemoryGetMappedBuffer(&buffers[0], memory, &range));
    SEE(cudaExternalMemoryGetMappedBuffer(&buffers[1], memory, &range));
    SEE(cudaExternalMemoryGetMappedBuffer(&buffers[1], memory, nullptr));
    write_to(buffers[0], pattern(KiB, 1));
    VALUE(buffers[0] != buffers[1] && read_back(buffers[1], KiB) == pattern(KiB, 1));

    cudaExternalMemoryMipmappedArrayDesc image = {};
    image.formatDesc = BYTE_4;
    image.extent = {64, 32, 0};
    image.numLevels = 2;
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
