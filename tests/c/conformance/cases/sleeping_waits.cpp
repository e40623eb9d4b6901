// Stream, event and device waits, which our runtime can be asked to sleep through.
#include "fast_paths.h"
#include "fixtures.h"
#include "kernels.h"

#include <thread>

namespace {

constexpr const char *SLEPT = "wait.slept";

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
    SEE_SLEEPS(0, nullptr, record_and_wait(nullptr, cudaEventBlockingSync));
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
