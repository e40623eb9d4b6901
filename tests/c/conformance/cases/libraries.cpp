// Code that the program loads itself, facts about kernels, and the driver's log.
#include "fixtures.h"
#include "kernels.h"

#include <cstring>
#include <fstream>
#include <sys/mman.h>

CASE(libraries, NEEDS_GPU) {
    const std::string path = "/proc/self/fd/" + std::to_string(memfd_create("ptx", 0));
    std::ofstream(path) << LIBRARY_PTX;
    cudaLibrary_t library = nullptr;
    cudaKernel_t kernel = nullptr;
    cudaKernel_t listed_kernel = nullptr;
    unsigned count = 0;
    SEE(cudaLibraryLoadFromFile(&library, path.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    VALUE(primary_state());
    SEE(cudaLibraryGetKernelCount(&count, library));
    SEE(cudaLibraryGetKernel(&kernel, library, "missing"));
    SEE(cudaLibraryGetKernel(&kernel, library, "add"));
    SEE(cudaLibraryEnumerateKernels(&listed_kernel, 1, library));
    heading(listed(count, kernel == listed_kernel));
    void *plain = nullptr;
    void *shared = nullptr;
    size_t size = 0;
    SEE(cudaLibraryGetGlobal(&plain, &size, library, "missing"));
    SEE(cudaLibraryGetGlobal(&plain, &size, library, "plain"));
    SEE(cudaLibraryGetManaged(&shared, nullptr, library, "shared"));
    VALUE(size);
    MUST(cudaMemset(plain, 0, size));
    MUST(cudaMemset(plain, 7, 1));
    MUST(cudaDeviceSynchronize());
    *static_cast<int *>(shared) += 100;
    int *out = reinterpret_cast<int *>(pinned_memory(sizeof(int)));
    void *arguments[] = {&out};
    const cudaFuncAttribute limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
    SEE(cudaKernelSetAttributeForDevice(kernel, limit, 60 * KiB, 1));
    SEE(cudaKernelSetAttributeForDevice(nullptr, limit, 60 * KiB, 0));
    SEE(cudaKernelSetAttributeForDevice(kernel, limit, 60 * KiB, 0));
    SEE(cudaLaunchKernel(kernel, 1, 1, arguments, 60 * KiB, nullptr));
    MUST(cudaDeviceSynchronize());
    VALUE(*out);
    SEE(cudaLibraryUnload(library));
    SEE(cudaLibraryUnload(nullptr));

    char log[KiB] = "";
    cudaJitOption options[] = {cudaJitErrorLogBuffer, cudaJitErrorLogBufferSizeBytes};
    void *values[] = {log, reinterpret_cast<void *>(sizeof log)};
    SEE(cudaLibraryLoadData(&library, ".version 7.0\n.target sm_75\nnonsense", options, values, 2,
                            nullptr, nullptr, 0));
    SEE(cudaLibraryLoadData(&library, nullptr, nullptr, nullptr, 0, nullptr, nullptr, 0));
}

CASE(kernel_facts, NEEDS_GPU) {
    cudaKernel_t kernel = nullptr;
    cudaFunction_t function = nullptr;
    MUST(cudaGetKernel(&kernel, store_kernel));
    MUST(cudaGetFuncBySymbol(&function, store_kernel));
    cudaLaunchAttribute cluster = {};
    cluster.id = cudaLaunchAttributeClusterDimension;
    cluster.val.clusterDim = {2, 1, 1};
    const cudaLaunchConfig_t config = {8, 32, 0, nullptr, &cluster, 1};
    for (const void *entry :
         {store_kernel, static_cast<const void *>(kernel), static_cast<const void *>(function),
          table_symbol, static_cast<const void *>(nullptr)}) {
        const char *name = "untouched";
        size_t offset = 7, size = 7, shared = 7;
        int clusters = 7, largest = 7;
        SEE(cudaFuncGetName(&name, entry));
        SEE(cudaFuncGetParamInfo(entry, 1, &offset, &size));
        SEE(cudaFuncGetParamInfo(entry, 2, &offset, &size));
        SEE(cudaFuncSetSharedMemConfig(entry, cudaSharedMemBankSizeEightByte));
        SEE(cudaOccupancyAvailableDynamicSMemPerBlock(&shared, entry, 4, 128));
        heading(name + listed(offset, size));
        LOCAL(shared);
        LOCAL(cudaOccupancyMaxActiveClusters(&clusters, entry, &config));
        LOCAL(cudaOccupancyMaxPotentialClusterSize(&largest, entry, &config));
        LOCAL(clusters * 100 + largest);
        cudaGetLastError();
    }
    SEE(cudaFuncGetName(nullptr, store_kernel));
}

CASE(further_device_queries, NEEDS_GPU) {
    int device = -7;
    const cudaDeviceProp wanted = {};
    SEE(cudaChooseDevice(&device, &wanted));
    VALUE(device);
    SEE(cudaChooseDevice(nullptr, &wanted));
    SEE(cudaChooseDevice(&device, nullptr));
#if CUDART_VERSION >= 13000
    unsigned capability = 7;
    const cudaAtomicOperation operation = cudaAtomicOperationExchange;
    SEE(cudaDeviceGetHostAtomicCapabilities(&capability, &operation, 1, 0));
    LOCAL(capability);
    SEE(cudaDeviceGetHostAtomicCapabilities(&capability, &operation, 1, 1));
    SEE(cudaDeviceGetHostAtomicCapabilities(&capability, &operation, 0, 0));
    SEE(cudaDeviceGetP2PAtomicCapabilities(&capability, &operation, 1, 0, 1));
#endif
    cudaAsyncCallbackHandle_t handle = nullptr;
    SEE(cudaDeviceRegisterAsyncNotification(0, nullptr, nullptr, &handle));
    SEE(cudaDeviceRegisterAsyncNotification(1, [](auto *, void *, auto *) {}, nullptr, &handle));
    VALUE(primary_state());
    cudaSharedMemConfig banks = cudaSharedMemBankSizeDefault;
    SEE(cudaDeviceGetSharedMemConfig(&banks));
    VALUE(banks);
    const void *table = untouched();
    const cudaUUID_t unknown = {};
    SEE(cudaGetExportTable(&table, &unknown));
    VALUE(table == nullptr);
}

#if CUDART_VERSION >= 13000
CASE(driver_log, NEEDS_GPU) {
    static std::atomic<int> messages{0};
    cudaLogsCallbackHandle handle = nullptr;
    cudaLogIterator position = 0;
    char text[4 * KiB] = "";
    size_t size = sizeof text;
    void *memory = nullptr;
    MUST(cudaFree(nullptr));
    SEE(cudaLogsRegisterCallback([](void *, cudaLogLevel, char *, size_t) { messages++; }, nullptr,
                                 &handle));
    SEE(cudaLogsCurrent(&position, 0));
    SEE(cudaMalloc(&memory, size_t{1} << 50));
    SEE(cudaLogsDumpToMemory(&position, text, &size, 0));
    VALUE(strstr(text, "CUDA_ERROR_OUT_OF_MEMORY") != nullptr);
    SEE(cudaLogsUnregisterCallback(handle));
    VALUE(messages > 0);
    SEE(cudaLogsRegisterCallback(nullptr, nullptr, &handle));
    SEE(cudaLogsCurrent(&position, 1));
    SEE(cudaLogsDumpToFile(nullptr, "/no/such/folder/log", 0));
}
#endif
