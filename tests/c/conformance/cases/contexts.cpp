// How the runtime shares contexts with code that uses the driver directly.
#include "fixtures.h"
#include "kernels.h"

#include <set>
#include <thread>

static int run_counter(cudaStream_t stream = nullptr) {
    int *out = reinterpret_cast<int *>(pinned_memory(sizeof(int)));
    void *arguments[] = {&out};
    SEE(cudaLaunchKernel(count_kernel, 1, 1, arguments, 0, stream));
    MUST(cudaStreamSynchronize(stream));
    return *out;
}

CASE(implicit_context, PORTABLE) {
    std::vector<CUcontext> seen(64);
    std::vector<char *> blocks(seen.size());
    std::vector<std::thread> threads;
    threads.reserve(seen.size());
    for (size_t i = 0; i < seen.size(); i++)
        threads.emplace_back([&, i] {
            blocks[i] = device_memory(16);
            seen[i] = current_context();
        });
    for (auto &thread : threads)
        thread.join();
    VALUE(std::set<CUcontext>(seen.begin(), seen.end()).size());
    SEE(cudaFree(blocks[0]));
    VALUE(current_context() == seen[0]);
    MUST(DRIVER(cuCtxSetCurrent)(nullptr));
    SEE(cudaFree(blocks[1]));
    VALUE(current_context() == seen[0]);

    heading("a user's retain and release leave the runtime's reference");
    CUcontext primary = nullptr;
    MUST(DRIVER(cuDevicePrimaryCtxRetain)(&primary, 0));
    MUST(DRIVER(cuDevicePrimaryCtxRelease)(0));
    VALUE(primary_state());
    heading("the runtime holds exactly one");
    SEE(cudaSetDevice(0));
    SEE(cudaInitDevice(0, 0, 0));
    MUST(DRIVER(cuDevicePrimaryCtxRelease)(0));
    VALUE(primary_state());
    SEE(cudaFree(nullptr));
    VALUE(primary_state());
}

CASE(user_context, PORTABLE) {
    CUcontext below = new_user_context();
    CUcontext user = new_user_context(CU_CTX_SCHED_YIELD);
    char *memory = device_memory(64);
    VALUE(primary_state());
    unsigned flags = 0;
    SEE(cudaGetDeviceFlags(&flags));
    VALUE(flags);
    SEE(cudaDeviceEnablePeerAccess(0, 0));
    SEE(cudaDeviceEnablePeerAccess(1, 0));
    SEE(cudaDeviceEnablePeerAccess(0, 1));
    SEE(cudaDeviceDisablePeerAccess(1));
    SEE(cudaSetDeviceFlags(cudaDeviceScheduleSpin));
    VALUE(current_context() == user);
    SEE(cudaGetDeviceFlags(&flags));
    VALUE(flags);
    VALUE(primary_state());

    heading("reset spares a user's context");
    MUST(DRIVER(cuCtxSetCurrent)(user));
    SEE(cudaDeviceReset());
    VALUE(current_context() == user);
    VALUE(primary_state());
    SEE(cudaMemset(memory, 0, 64));

    heading("cudaSetDevice replaces the top of the stack");
    SEE(cudaSetDevice(0));
    VALUE(current_context() == user);
    cudaPointerAttributes attributes;
    SEE(cudaPointerGetAttributes(&attributes, memory));
    VALUE(attributes.type);
    VALUE(attributes.devicePointer == memory);
    MUST(DRIVER(cuCtxPopCurrent)(nullptr));
    VALUE(current_context() == below);
}

CASE(reset, PORTABLE) {
    char *memory = device_memory(64);
    char *pooled = pool_memory(64);
    CUcontext primary = current_context();
    MUST(cudaSetDeviceFlags(cudaDeviceScheduleYield));
    VALUE(cudaSetDevice(-1));
    VALUE(cudaDeviceReset());
    VALUE(cudaGetLastError());
    VALUE(primary_state());
    VALUE(current_context() == primary);
    int device = -7;
    unsigned flags = 99;
    cudaPointerAttributes attributes;
    SEE(cudaGetDevice(&device));
    VALUE(device);
    SEE(cudaGetDeviceFlags(&flags));
    VALUE(flags);
    SEE(cudaPointerGetAttributes(&attributes, memory));
    VALUE(attributes.type);
    SEE(cudaDeviceReset());
    VALUE(primary_state());
    SEE(cudaFree(memory));
    VALUE(primary_state());
    VALUE(current_context() == primary);
    SEE(cudaFree(pooled));

    heading("each kind of call revives the context");
    void *fresh = nullptr;
    MUST(cudaDeviceReset());
    SEE(cudaMallocAsync(&fresh, 16, nullptr));
    MUST(cudaDeviceReset());
    SEE(cudaSetDeviceFlags(cudaDeviceScheduleSpin));
    SEE(cudaGetDeviceFlags(&flags));
    VALUE(flags);
    MUST(cudaDeviceReset());
    SEE(cudaSetDevice(0));
    VALUE(primary_state());

    heading("from a thread with no context");
    in_thread([] { SEE(cudaDeviceReset()); });
    VALUE(primary_state());
    SEE(cudaDeviceSynchronize());
    VALUE(primary_state());
}

CASE(reset_and_references, PORTABLE) {
    CUcontext primary = nullptr;
    heading("reset of a context that only the driver's user retained");
    MUST(DRIVER(cuInit)(0));
    MUST(DRIVER(cuDevicePrimaryCtxRetain)(&primary, 0));
    MUST(DRIVER(cuCtxSetCurrent)(primary));
    SEE(cudaDeviceReset());
    VALUE(primary_state());
    SEE(cudaFree(nullptr));
    VALUE(DRIVER(cuDevicePrimaryCtxRelease)(0));
    VALUE(primary_state());

    heading("reset through the driver");
    MUST(DRIVER(cuDevicePrimaryCtxReset)(0));
    SEE(cudaFree(nullptr));
    VALUE(primary_state());

    heading("a reference taken after a reset");
    SEE(cudaDeviceReset());
    MUST(DRIVER(cuDevicePrimaryCtxRetain)(&primary, 0));
    VALUE(DRIVER(cuDevicePrimaryCtxRelease)(0));
    VALUE(primary_state());
}

CASE(primary_context_bound_by_the_user, PORTABLE) {
    CUcontext primary = nullptr;
    MUST(DRIVER(cuInit)(0));
    MUST(DRIVER(cuDevicePrimaryCtxRetain)(&primary, 0));
    MUST(DRIVER(cuCtxSetCurrent)(primary));
    char *memory = device_memory(64);
    SEE(cudaDeviceEnablePeerAccess(0, 0));
    VALUE(DRIVER(cuDevicePrimaryCtxRelease)(0));
    VALUE(primary_state());
    SEE(cudaMemset(memory, 0, 64));
    VALUE(primary_state());
}

CASE(globals_belong_to_a_context, NEEDS_GPU) {
    CUcontext first = new_user_context();
    VALUE(run_counter());
    VALUE(run_counter());
    new_user_context();
    VALUE(run_counter());
    MUST(DRIVER(cuCtxPopCurrent)(nullptr));
    VALUE(run_counter());
    in_thread([&] {
        MUST(DRIVER(cuCtxSetCurrent)(first));
        VALUE(run_counter());
    });
    heading("reset under a user's context");
    SEE(cudaDeviceReset());
    VALUE(run_counter());
    heading("contexts whose addresses may recur");
    for (int round = 0; round < 3; round++) {
        CUcontext context = new_user_context();
        VALUE(run_counter());
        MUST(DRIVER(cuCtxDestroy)(context));
    }
}

CASE(globals_after_a_reset, NEEDS_GPU) {
    VALUE(run_counter());
    cudaKernel_t cached = nullptr;
    MUST(cudaGetKernel(&cached, empty_kernel));
    in_thread([] {
        MUST(cudaSetDevice(0));
        SEE(cudaDeviceReset());
    });
    SEE(cudaLaunchKernel(cached, 1, 1, nullptr, 0, nullptr));
    VALUE(run_counter());
    MUST(DRIVER(cuDevicePrimaryCtxReset)(0));
    SEE(cudaLaunchKernel(empty_kernel, 1, 1, nullptr, 0, nullptr));
    VALUE(run_counter());
}

CASE(stream_of_another_context, NEEDS_GPU) {
    CUcontext other = new_user_context();
    cudaStream_t stream = new_stream();
    cudaEvent_t other_event = new_event();
    char *memory = device_memory(64);
    MUST(cudaSetDevice(0));
    cudaEvent_t event = new_event();
    cudaKernel_t kernel = nullptr;
    MUST(cudaGetKernel(&kernel, empty_kernel));
    const cudaLaunchConfig_t config = {1, 1, 0, stream, nullptr, 0};
    SEE(cudaLaunchKernel(empty_kernel, 1, 1, nullptr, 0, stream));
    SEE(cudaLaunchKernel(kernel, 1, 1, nullptr, 0, stream));
    SEE(cudaLaunchKernelExC(&config, empty_kernel, nullptr));
    SEE(cudaLaunchCooperativeKernel(empty_kernel, 1, 1, nullptr, 0, stream));
    launch_store(1, 1, 0, stream, reinterpret_cast<int *>(memory), 1);
    VALUE(cudaGetLastError());
    SEE(cudaMemcpyAsync(memory, "bytes", 6, cudaMemcpyHostToDevice, stream));
    SEE(cudaMemsetAsync(memory, 0, 64, stream));
    SEE(cudaEventRecord(event, stream));
    SEE(cudaEventRecord(other_event, stream));
    SEE(cudaStreamWaitEvent(nullptr, other_event, 0));
    SEE(cudaStreamSynchronize(stream));
    SEE(cudaEventQuery(other_event));
    VALUE(current_context() == other);
}

CASE(calls_that_move_the_binding, PORTABLE) {
    int list[] = {0};
    CUcontext below = new_user_context();
    CUcontext top = new_user_context();
    SEE(cudaInitDevice(0, cudaDeviceScheduleYield, cudaInitDeviceFlagsAreValid));
    VALUE(current_context() == top);
    SEE(cudaSetValidDevices(list, 1));
    VALUE((current_context() == top) + 2 * (current_context() == below));
    SEE(cudaSetValidDevices(nullptr, 0));
    VALUE((current_context() == top) + 2 * (current_context() == below));
    MUST(cudaSetDevice(0));
    SEE(cudaSetValidDevices(list, 1));
    VALUE(current_context() != nullptr);
}
