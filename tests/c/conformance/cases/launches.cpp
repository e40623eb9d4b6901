// Launches, kernel handles and kernel attributes.
#include "fixtures.h"
#include "kernels.h"

#include <cstring>

static void host_function() {}
static const void *const NOT_A_KERNEL = reinterpret_cast<const void *>(host_function);
constexpr size_t OVER_32_BITS = (size_t{1} << 32) + 16;

CASE(launch_errors, PER_THREAD) {
    struct Shape {
        const char *name;
        dim3 grid, block;
        size_t shared;
    };
    const Shape shapes[] = {{"zero grid", 0, 1, 0},       {"zero block", 1, 0, 0},
                            {"1025 threads", 1, 1025, 0}, {"grid y 70000", {1, 70000}, 1, 0},
                            {"1 MiB shared", 1, 1, MiB},  {"2^32 + 16 shared", 1, 1, OVER_32_BITS}};
    int *out = reinterpret_cast<int *>(device_memory(4));
    for (const auto &[name, grid, block, shared] : shapes) {
        const cudaLaunchConfig_t config = {grid, block, shared, nullptr, nullptr, 0};
        heading(name);
        SEE(cudaLaunchKernel(empty_kernel, config.gridDim, config.blockDim, nullptr,
                             config.dynamicSmemBytes, nullptr));
        SEE(cudaLaunchCooperativeKernel(empty_kernel, config.gridDim, config.blockDim, nullptr,
                                        config.dynamicSmemBytes, nullptr));
        SEE(cudaLaunchKernelExC(&config, empty_kernel, nullptr));
        launch_store(grid, block, shared, nullptr, out, 1);
        VALUE(cudaGetLastError());
    }
    SEE(cudaDeviceSynchronize());
}

CASE(kernel_identity, PORTABLE) {
    cudaKernel_t kernel = nullptr;
    cudaFunction_t function = nullptr;
    MUST(cudaGetKernel(&kernel, empty_kernel));
    MUST(cudaGetFuncBySymbol(&function, empty_kernel));
    VALUE(static_cast<void *>(kernel) == empty_kernel);
    VALUE(DRIVER(cuLaunchKernel)(reinterpret_cast<CUfunction>(kernel), 1, 1, 1, 1, 1, 1, 0,
                                 CU_STREAM_LEGACY, nullptr, nullptr));
    const std::pair<const char *, const void *> identities[] = {
        {"stub", empty_kernel}, {"kernel handle", kernel},       {"function handle", function},
        {"null", nullptr},      {"host function", NOT_A_KERNEL}, {"variable", table_symbol}};
    for (const auto &identity : identities) {
        const void *entry = identity.second;
        const cudaLaunchConfig_t config = {1, 1, 0, nullptr, nullptr, 0};
        cudaFuncAttributes attributes;
        cudaKernel_t found = untouched<cudaKernel_t>();
        cudaFunction_t found_function = untouched<cudaFunction_t>();
        int blocks = 0;
        heading(identity.first);
        SEE(cudaLaunchKernel(entry, 1, 1, nullptr, 0, nullptr));
        SEE(cudaLaunchKernelExC(&config, entry, nullptr));
        SEE(cudaLaunchCooperativeKernel(entry, 1, 1, nullptr, 0, nullptr));
        SEE(cudaFuncGetAttributes(&attributes, entry));
        SEE(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024));
        SEE(cudaFuncSetCacheConfig(entry, cudaFuncCachePreferNone));
        SEE(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, entry, 32, 0));
        SEE(cudaGetKernel(&found, entry));
        VALUE((found == kernel) + 2 * (found == entry) + 4 * (found == untouched<cudaKernel_t>()));
        found = untouched<cudaKernel_t>();
        SEE(__cudaGetKernel(&found, entry));
        VALUE((found == kernel) + 2 * (found == entry) + 4 * (found == untouched<cudaKernel_t>()));
        SEE(cudaGetFuncBySymbol(&found_function, entry));
        VALUE(found_function == function);
    }
    SEE(cudaGetKernel(nullptr, empty_kernel));
#if CUDART_VERSION >= 13000 // 12.9 crashes
    SEE(cudaGetFuncBySymbol(nullptr, empty_kernel));
#endif
    SEE(cudaFuncGetAttributes(nullptr, empty_kernel));
    SEE(cudaFuncGetAttributes(nullptr, nullptr));
}

CASE(call_configuration_stack, PER_THREAD) {
    dim3 grid;
    dim3 block;
    size_t shared = 0;
    cudaStream_t stream = nullptr;
    SEE(__cudaPopCallConfiguration(&grid, &block, &shared, &stream));
    for (unsigned depth = 0; depth < 1000; depth++)
        MUST(static_cast<int>(__cudaPushCallConfiguration(
            {depth, 2, 3}, {4, 5, depth}, OVER_32_BITS + depth, cudaStreamPerThread)));
    in_thread([&] { SEE(__cudaPopCallConfiguration(&grid, &block, &shared, &stream)); });
    unsigned in_order = 0;
    for (unsigned depth = 1000; depth-- > 0;) {
        MUST(__cudaPopCallConfiguration(&grid, &block, &shared, &stream));
        in_order += grid.x == depth && grid.z == 3 && block.z == depth &&
                    shared == OVER_32_BITS + depth && stream == cudaStreamPerThread;
    }
    VALUE(in_order);
    SEE(__cudaPopCallConfiguration(&grid, &block, &shared, &stream));
}

CASE(launch_results, PER_THREAD | NEEDS_GPU) {
    int *out = reinterpret_cast<int *>(pinned_memory(2 * sizeof(int)));
    const auto result = [&](int index = 0) {
        MUST(cudaStreamSynchronize(nullptr));
        return out[index];
    };
    int value = 11;
    void *arguments[] = {&out, &value};
    SEE(cudaLaunchKernel(store_kernel, 1, 1, arguments, 0, nullptr));
    VALUE(result());
    value = 12;
    SEE(cudaLaunchCooperativeKernel(store_kernel, 1, 1, arguments, 0, nullptr));
    VALUE(result());
    launch_nested(out);
    VALUE(result(0));
    VALUE(result(1));
    SEE(cudaLaunchKernel(shared_size_kernel, 1, 1, arguments, OVER_32_BITS, nullptr));
    VALUE(result());
    SEE(cudaLaunchKernel(store_kernel, 1, 1, nullptr, 0, nullptr));
    SEE(cudaLaunchKernel(bounded_kernel, 1, 65, nullptr, 0, nullptr));
    SEE(cudaLaunchCooperativeKernel(empty_kernel, 1000000, 1024, nullptr, 0, nullptr));

    heading("one stub that two units register");
    SEE(cudaLaunchKernel(twice_registered_kernel(), 1, 1, arguments, 0, nullptr));
    VALUE(result());
    launch_from_second_unit(out);
    VALUE(result());

    heading("launch attributes");
    cudaLaunchAttribute attribute = {};
    cudaLaunchConfig_t config = {4, 1, 48, nullptr, &attribute, 1};
    SEE(cudaLaunchKernelExC(&config, shared_size_kernel, arguments));
    VALUE(result());
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {2, 1, 1};
    LOCAL(cudaLaunchKernelExC(&config, cluster_size_kernel, arguments));
    LOCAL(result());
    attribute.val.clusterDim = {3, 1, 1};
    LOCAL(cudaLaunchKernelExC(&config, cluster_size_kernel, arguments));
    for (int id = 1; id < 20; id++) {
        attribute = {};
        attribute.id = static_cast<cudaLaunchAttributeID>(id);
        if (id != cudaLaunchAttributeProgrammaticEvent &&
            id != cudaLaunchAttributeLaunchCompletionEvent)
            see_local("attribute " + std::to_string(id),
                      cudaLaunchKernelExC(&config, empty_kernel, nullptr));
    }
    cudaGetLastError();
    SEE(cudaDeviceSynchronize());
}

static int shared_limit(const void *kernel) {
    cudaFuncAttributes attributes = {};
    MUST(cudaFuncGetAttributes(&attributes, kernel));
    return attributes.maxDynamicSharedSizeBytes;
}

CASE(kernel_attributes, NEEDS_GPU) {
    cudaFuncAttributes attributes;
    memset(&attributes, 0xee, sizeof attributes);
    SEE(cudaFuncGetAttributes(&attributes, bounded_kernel));
    VALUE(attributes.maxThreadsPerBlock);
    // Later minors take the first two reserved words.
    constexpr size_t KNOWN_BYTES = offsetof(cudaFuncAttributes, reserved);
    VALUE(attributes.reserved[2]);
    LOCAL(checksum(&attributes, KNOWN_BYTES));
    for (int attribute = -1; attribute < 18; attribute++)
        see_local("setting " + std::to_string(attribute),
                  cudaFuncSetAttribute(count_kernel, static_cast<cudaFuncAttribute>(attribute), 1));
    cudaGetLastError();
    SEE(cudaFuncGetAttributes(&attributes, count_kernel));
    LOCAL(checksum(&attributes, KNOWN_BYTES));
    SEE(cudaFuncSetCacheConfig(empty_kernel, static_cast<cudaFuncCache>(9)));

    int blocks = -7;
    SEE(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, empty_kernel, 256, 0));
    LOCAL(blocks);
    SEE(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, empty_kernel, 32, 40 * KiB,
                                                               1));
    LOCAL(blocks);
    SEE(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, empty_kernel, 0, 0));
    SEE(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, empty_kernel, 2048, 0));
    VALUE(blocks);
    SEE(cudaOccupancyMaxActiveBlocksPerMultiprocessor(nullptr, empty_kernel, 32, 0));
    SEE(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, empty_kernel, 32, 0, 99));
}

CASE(raised_shared_limit, NEEDS_GPU) {
    const cudaFuncAttribute limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
    cudaKernel_t kernel = nullptr;
    cudaFunction_t function = nullptr;
    MUST(cudaGetKernel(&kernel, empty_kernel));
    SEE(cudaLaunchKernel(empty_kernel, 1, 1, nullptr, 60 * KiB, nullptr));
    SEE(cudaFuncSetAttribute(empty_kernel, limit, MiB));
    SEE(cudaFuncSetAttribute(empty_kernel, limit, 60 * KiB));
    SEE(cudaLaunchKernel(empty_kernel, 1, 1, nullptr, 60 * KiB, nullptr));
    SEE(cudaLaunchKernel(kernel, 1, 1, nullptr, 60 * KiB, nullptr));
    VALUE(shared_limit(kernel));
    heading("in another context");
    CUcontext other = new_user_context();
    VALUE(shared_limit(empty_kernel));
    MUST(DRIVER(cuCtxDestroy)(other));
    heading("after a reset");
    MUST(cudaDeviceReset());
    VALUE(shared_limit(empty_kernel));
    heading("through the handles");
    SEE(cudaFuncSetAttribute(kernel, limit, 56 * KiB));
    VALUE(shared_limit(empty_kernel));
    MUST(cudaDeviceReset());
    VALUE(shared_limit(empty_kernel));
    MUST(cudaGetFuncBySymbol(&function, empty_kernel));
    SEE(cudaFuncSetAttribute(function, limit, 52 * KiB));
    VALUE(shared_limit(empty_kernel));
}

static void see_foreign_unit() {
    cudaKernel_t kernel = nullptr;
    cudaFuncAttributes attributes;
    void *address = nullptr;
    int value = 0;
    SEE(cudaLaunchKernel(empty_kernel, 1, 1, nullptr, 0, nullptr));
    SEE(cudaLaunchKernel(foreign_kernel, 1, 1, nullptr, 0, nullptr));
    launch_foreign();
    VALUE(cudaGetLastError());
    SEE(cudaGetKernel(&kernel, foreign_kernel));
    SEE(cudaFuncGetAttributes(&attributes, foreign_kernel));
    SEE(cudaGetSymbolAddress(&address, foreign_symbol));
    SEE(cudaMemcpyToSymbol(foreign_symbol, &value, 4, 0, cudaMemcpyHostToDevice));
    SEE(cudaDeviceSynchronize());
}

CASE(lazy_loading, NEEDS_GPU) {
    setenv("CUDA_MODULE_LOADING", "LAZY", 1);
    see_foreign_unit();
}

CASE(eager_loading, NEEDS_GPU) {
    setenv("CUDA_MODULE_LOADING", "EAGER", 1);
    volatile int *flag = reinterpret_cast<int *>(pinned_memory(2 * sizeof(int)));
    void *arguments[] = {&flag};
    *flag = 0;
    heading("a first launch, from another unit, beside a kernel that waits for it");
    SEE(cudaLaunchKernel(spin_kernel, 1, 1, arguments, 0, new_stream(cudaStreamNonBlocking)));
    launch_from_second_unit(const_cast<int *>(flag));
    SEE(cudaDeviceSynchronize());
    see_foreign_unit();
}
