// What every function does in each state that a process or thread can be in.
#include "every_call.h"
#include "kernels.h"

#include <cstdlib>

using Sweep = void (*)(const Props &, const Visitor &);

static void succeeds(Sweep sweep) {
    sweep(make_props(), see_call);
}

CASE(every_call_succeeds, PER_THREAD) {
    succeeds(every_call);
}

CASE(further_calls_succeed, PER_THREAD | NEEDS_GPU) {
    succeeds(every_further_call);
}

static void in_a_new_thread(Sweep sweep) {
    sweep(make_props(), [](const char *name, Call call) {
        in_thread([&] {
            see_call(name, call);
            if (!current_context())
                see_value("bound", 0);
        });
    });
}

CASE(every_call_in_a_new_thread, PER_THREAD) {
    in_a_new_thread(every_call);
}

CASE(further_calls_in_a_new_thread, PER_THREAD | NEEDS_GPU) {
    in_a_new_thread(every_further_call);
}

static void under_a_user_context(Sweep sweep) {
    CUcontext context = new_user_context();
    int primary = 0;
    sweep(make_props(), [&](const char *name, Call call) {
        see_call(name, call);
        if (current_context() != context)
            see_value("user context still current", 0);
        if (primary != primary_state())
            see_value("primary context", primary = primary_state());
    });
}

CASE(every_call_under_a_user_context, PORTABLE) {
    under_a_user_context(every_call);
}

CASE(further_calls_under_a_user_context, NEEDS_GPU) {
    under_a_user_context(every_further_call);
}

CASE(every_call_under_a_destroyed_context, NEEDS_GPU) {
    const Props props = make_props();
    CUcontext context = new_user_context();
    in_thread([&] { MUST(DRIVER(cuCtxDestroy)(context)); });
    every_call(props, see_call);
}

static void in_a_forked_child(Sweep sweep) {
    const Props props = make_props();
    in_child([&] {
        VALUE(cudaGetLastError());
        sweep(props, see_call);
        SEE(cudaDeviceReset());
    });
    SEE(cudaMemset(props.device, 0, 1));
}

CASE(every_call_in_a_forked_child, NEEDS_GPU) {
    in_a_forked_child(every_call);
}

CASE(further_calls_in_a_forked_child, NEEDS_GPU) {
    in_a_forked_child(every_further_call);
}

static void from_an_early_exit_handler(Sweep chosen) {
    static Props props;
    static const Sweep sweep = chosen;
    MUST(atexit([] {
        VALUE(cudaGetLastError());
        sweep(props, see_call);
        SEE(cudaDeviceReset());
    }));
    props = make_props();
}

CASE(every_call_from_an_early_exit_handler, PORTABLE) {
    from_an_early_exit_handler(every_call);
}

CASE(further_calls_from_an_early_exit_handler, NEEDS_GPU) {
    from_an_early_exit_handler(every_further_call);
}

CASE(every_call_from_a_late_exit_handler, PORTABLE) {
    static const Props props = make_props();
    MUST(atexit([] { every_call(props, see_call); }));
}

static void after_a_kernel_fault(Sweep sweep) {
    const Props props = make_props();
    MUST(cudaLaunchKernel(fault_kernel, 1, 1, nullptr, 0, nullptr));
    SEE(cudaDeviceSynchronize());
    sweep(props, see_call);
}

CASE(every_call_after_a_kernel_fault, NEEDS_GPU) {
    after_a_kernel_fault(every_call);
}

CASE(further_calls_after_a_kernel_fault, NEEDS_GPU) {
    after_a_kernel_fault(every_further_call);
}

static void during_another_threads_capture(Sweep sweep) {
    const Props props = make_props();
    cudaStream_t capturing = new_stream(cudaStreamNonBlocking);
    sweep(props, [&](const char *name, Call call) {
        cudaGraph_t graph = nullptr;
        MUST(cudaStreamBeginCapture(capturing, cudaStreamCaptureModeGlobal));
        in_thread([&] { see_call(name, call); });
        if (cudaStreamEndCapture(capturing, &graph) != cudaSuccess)
            see_value("capture ended with", cudaGetLastError());
        // Makes each query's answer independent of timing.
        cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
        MUST(cudaStreamIsCapturing(props.stream, &status));
        if (status == cudaStreamCaptureStatusNone)
            MUST(cudaDeviceSynchronize());
    });
}

CASE(every_call_during_another_threads_capture, NEEDS_GPU) {
    during_another_threads_capture(every_call);
}

CASE(further_calls_during_another_threads_capture, NEEDS_GPU) {
    during_another_threads_capture(every_further_call);
}

static void without_a_usable_driver(Sweep sweep) {
    VALUE(cudaGetLastError());
    VALUE(cudaGetLastError());
    in_thread([] { VALUE(cudaPeekAtLastError()); });
    sweep(Props{}, see_call);
    SEE(cudaDeviceReset());
    MUST(atexit([] { SEE(cudaFree(nullptr)); }));
}

CASE(every_call_without_a_usable_driver, NO_DRIVER | PER_THREAD) {
    without_a_usable_driver(every_call);
}

CASE(further_calls_without_a_usable_driver, NO_DRIVER | PER_THREAD) {
    without_a_usable_driver(every_further_call);
}

CASE(outputs_without_a_usable_driver, NO_DRIVER) {
    MUST(atexit([] { SEE(cudaFree(nullptr)); }));
    int number = -7;
    void *memory = untouched();
    SEE(cudaGetDeviceCount(&number));
    SEE(cudaGetDevice(&number));
    SEE(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
    VALUE(number);
    SEE(cudaDriverGetVersion(&number));
    VALUE(number);
    SEE(cudaDriverGetVersion(nullptr));
    SEE(cudaRuntimeGetVersion(nullptr));
    SEE(cudaMalloc(&memory, 1));
    SEE(cudaMallocHost(&memory, 1));
    VALUE(memory == untouched());
    SEE(cudaGetDeviceCount(nullptr));
    SEE(cudaMalloc(nullptr, 1));
    SEE(cudaSetDevice(-1));
    SEE(cudaMemcpy(&number, &number, 1, static_cast<cudaMemcpyKind>(99)));

    cudaKernel_t kernel = nullptr;
    SEE(__cudaGetKernel(&kernel, &number));
    VALUE(static_cast<void *>(kernel) == &number);
    dim3 size;
    size_t shared = 0;
    SEE(static_cast<int>(__cudaPushCallConfiguration(0, 0, 0, nullptr)));
    SEE(__cudaPopCallConfiguration(&size, &size, &shared, &memory));
    SEE(__cudaPopCallConfiguration(&size, &size, &shared, &memory));
}

CASE(fork, PORTABLE) {
    void *memory = nullptr;
    int number = -7;
    heading("before the first call");
    in_child([&] { SEE(cudaMalloc(&memory, 16)); });
    heading("after it, with no context");
    MUST(cudaGetDeviceCount(&number));
    const auto try_calls = [&] {
        SEE(cudaMalloc(&memory, 16));
        SEE(cudaGetDevice(&number));
        SEE(cudaSetDevice(0));
        SEE(cudaGetDeviceCount(&number));
        VALUE(number);
    };
    in_child(try_calls);
    heading("after a launch");
    MUST(cudaLaunchKernel(empty_kernel, 1, 1, nullptr, 0, nullptr));
    in_child(try_calls);
    SEE(cudaDeviceSynchronize());
}

CASE(free_from_destructors, PORTABLE) {
    struct Owner {
        void *memory = nullptr;
        ~Owner() {
            SEE(cudaFree(memory));
        }
    };
    static Owner built_before_the_first_call;
    static Owner built_after{device_memory(16)};
    built_before_the_first_call.memory = device_memory(16);
    const auto allocate_for_thread = [] { static thread_local const Owner own{device_memory(16)}; };
    allocate_for_thread();
}
