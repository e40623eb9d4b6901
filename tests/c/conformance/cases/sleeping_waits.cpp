// Stream, event and device waits, which our runtime can be asked to sleep through.
#include "fast_paths.h"
#include "fixtures.h"
#include "kernels.h"

#include <thread>

namespace {

constexpr const char *SLEPT = "wait.parked";

int record_and_wait(cudaStream_t stream, unsigned flags = cudaEventDefault) {
    cudaEvent_t event = new_event(flags);
    MUST(cudaEventRecord(event, stream));
    return cudaEventSynchronize(event);
}

// Unlike SEE_WAIT, it makes no wait of its own, which would be counted.
#define SEE_SLEEPS(times, stream, ...)           \
    do {                                         \
        const Gate gate(stream, Gate::BRIEF_MS); \
        const ExpectRoute route(SLEPT, times);   \
        SEE_AS(#__VA_ARGS__, __VA_ARGS__);       \
        see_value("waited", gate.timed_out());   \
    } while (0)

void see_each_wait(unsigned sleeps) {
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    SEE_SLEEPS(sleeps, stream, cudaStreamSynchronize(stream));
    SEE_SLEEPS(sleeps, stream, record_and_wait(stream));
    SEE_SLEEPS(sleeps, stream, cudaDeviceSynchronize());
}

} // namespace

CASE(waits_for_slow_work, PER_THREAD) {
    see_each_wait(1);
    SEE_SLEEPS(1, nullptr, cudaStreamSynchronize(nullptr));
    SEE_SLEEPS(1, new_stream(), cudaStreamSynchronize(cudaStreamLegacy));
    heading("the program's own flags");
    SEE_SLEEPS(1, nullptr, record_and_wait(nullptr, cudaEventBlockingSync));
    for (const unsigned flags : {cudaDeviceScheduleSpin, cudaDeviceScheduleBlockingSync}) {
        MUST(cudaSetDeviceFlags(flags));
        see_each_wait(0);
    }
    heading("those of the stream's context, not the current one's");
    new_user_context();
    cudaStream_t stream = new_stream();
    MUST(DRIVER(cuCtxPopCurrent)(nullptr));
    SEE_SLEEPS(1, stream, cudaStreamSynchronize(stream));
}

CASE(wait_beside_other_streams, PORTABLE) {
    cudaStream_t stream = new_stream();
    cudaStream_t other = new_stream();
    const Gate held(other);
    SEE(cudaStreamSynchronize(stream));
    SEE(record_and_wait(stream));
    VALUE(held.timed_out());
}

// Runs the wait on a thread of its own, and returns once it is well under way.
static std::thread start_waiting(const std::function<int()> &wait) {
    std::atomic<bool> entering{false};
    std::thread waiter([&entering, wait] {
        MUST(cudaSetDevice(0));
        entering = true;
        MUST(wait());
    });
    while (!entering)
        std::this_thread::yield();
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    return waiter;
}

CASE(a_wait_orders_nothing, PORTABLE) {
    cudaStream_t held = new_stream();
    cudaStream_t other = new_stream();
    char *device = device_memory(1);
    Gate gate(held);
    std::thread waiter = start_waiting([] { return cudaStreamSynchronize(cudaStreamLegacy); });
    SEE(cudaMemsetAsync(device, 0, 1, other));
    SEE(cudaStreamSynchronize(other));
    VALUE(gate.timed_out());
    gate.open();
    waiter.join();
}

CASE(a_wait_ignores_later_work, PORTABLE) {
    cudaStream_t stream = new_stream();
    cudaEvent_t event = new_event();
    const std::function<int()> waits[] = {[&] { return cudaStreamSynchronize(stream); },
                                          [&] { return cudaEventSynchronize(event); },
                                          cudaDeviceSynchronize};
    for (const auto &wait : waits) {
        Gate earlier(stream);
        MUST(cudaEventRecord(event, stream));
        std::thread waiter = start_waiting(wait);
        const Gate later(stream);
        MUST(cudaEventRecord(event, stream));
        earlier.open();
        waiter.join();
        VALUE(later.timed_out());
    }
}

CASE(a_program_reads_back_its_own_flags, PORTABLE) {
    const auto see_flags = [] {
        unsigned flags = 0;
        unsigned of_device = 0;
        int active = 0;
        MUST(cudaGetDeviceFlags(&flags) ||
             DRIVER(cuDevicePrimaryCtxGetState)(0, &of_device, &active));
        heading(listed(flags, of_device));
    };
    see_each_wait(1);
    see_flags();
    in_thread(see_flags);
    for (const unsigned flags : {cudaDeviceScheduleBlockingSync, cudaDeviceScheduleYield,
                                 cudaDeviceLmemResizeToMax, cudaDeviceScheduleAuto}) {
        MUST(cudaSetDeviceFlags(flags));
        see_flags();
        see_each_wait(flags & cudaDeviceScheduleMask ? 0 : 1);
    }
    heading("those that another runtime has set");
    MUST(DRIVER(cuDevicePrimaryCtxSetFlags)(0, CU_CTX_SCHED_BLOCKING_SYNC));
    see_flags();
    MUST(cudaDeviceReset());
    see_each_wait(1);
    see_flags();
}

CASE(wait_for_a_stream_that_never_idles, NEEDS_GPU) {
    cudaStream_t stream = new_stream();
    std::atomic<int> unfinished{0};
    std::atomic<bool> returned{false};
    const auto queue_slow_work = [&] {
        unfinished++;
        MUST(cudaLaunchHostFunc(
            stream,
            [](void *count) {
                std::this_thread::sleep_for(std::chrono::milliseconds(20));
                --*static_cast<std::atomic<int> *>(count);
            },
            &unfinished));
    };
    constexpr int MOST = 200;
    int queued = 1;
    queue_slow_work();
    std::thread feeder([&] {
        for (; !returned && queued < MOST;
             std::this_thread::sleep_for(std::chrono::milliseconds(1)))
            for (; unfinished < 4; queued++)
                queue_slow_work();
    });
    SEE(cudaStreamSynchronize(stream));
    returned = true;
    feeder.join();
    VALUE(queued < MOST);
    MUST(cudaStreamSynchronize(stream));
}

CASE(waits_during_capture, NEEDS_GPU) {
    cudaStream_t stream = new_stream();
    cudaStream_t other = new_stream(cudaStreamNonBlocking);
    cudaGraph_t graph = nullptr;
    const std::pair<const char *, std::function<int()>> waits[] = {
        {"the capturing stream", [&] { return cudaStreamSynchronize(stream); }},
        {"the legacy stream", [] { return cudaStreamSynchronize(cudaStreamLegacy); }},
        {"another stream", [&] { return cudaStreamSynchronize(other); }},
        {"a captured event", [&] { return record_and_wait(stream); }},
        {"another event", [&] { return record_and_wait(other); }},
        {"the device", cudaDeviceSynchronize},
    };
    for (const auto mode : {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeRelaxed}) {
        VALUE(mode);
        for (const auto &[name, wait] : waits) {
            const Gate gate(other, 20);
            MUST(cudaStreamBeginCapture(stream, mode));
            see_call(name, wait);
            SEE(cudaStreamEndCapture(stream, &graph));
        }
    }
}

CASE(wait_side_effects, NEEDS_GPU) {
    const std::function<int()> waits[] = {[] { return cudaStreamSynchronize(nullptr); },
                                          [] { return record_and_wait(nullptr); },
                                          cudaDeviceSynchronize};
    // A fault ends a process's use of the device, so each wait gets a process.
    for (const auto &wait : waits) {
        in_child([&] {
            heading("a pool gives memory back");
            MUST(cudaFreeAsync(pool_memory(MiB), nullptr));
            SEE_SLEEPS(1, nullptr, wait());
            VALUE(pool_holds_memory());
            heading("a fault ends the wait");
            const ComingFault fault;
            SEE(wait());
        });
    }
}
