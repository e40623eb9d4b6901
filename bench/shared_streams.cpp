// Pageable copies among other threads' work on the device.
#include "buffers.h"
#include "objects.h"

#include <atomic>
#include <sched.h>
#include <thread>

namespace {

constexpr int THREADS = 8;

void queue_kernel(CUstream stream, long long nanoseconds) {
    static const auto launch = FUNCTION(driver(), cuLaunchKernel);
    void *arguments[] = {&objects().counter, &nanoseconds};
    MUST(launch(reinterpret_cast<CUfunction>(objects().count_after), 1, 1, 1, 1, 1, 1, 0, stream,
                arguments, nullptr));
}

// Times the first thread's work, while the second repeats its own.
Timing beside(const std::function<Timing()> &timed, const std::function<void()> &repeated) {
    std::atomic<bool> begun{false}, done{false};
    Timing timing;
    time_threads(2, [&](int index) {
        for (; index == 1 && !done; begun = true)
            repeated();
        if (index == 1)
            return;
        while (!begun)
            std::this_thread::yield();
        timing = timed();
        done = true;
    });
    synchronize();
    timing.cpu_seconds = 0;
    return timing;
}

Timing copy_behind_kernels(const Contender &runtime, cudaMemcpyKind kind) {
    constexpr size_t SIZE = 512 * MiB;
    constexpr size_t QUEUED = 10;
    const Buffers &b = buffers(SIZE);
    const bool up = kind == cudaMemcpyHostToDevice;
    const size_t shift = Buffers::next_shift();
    expect_staging(SIZE, 1);
    Timing timing = beside(
        [&] {
            return time_each(1, [&] {
                MUST(FUNCTION(runtime, cudaMemcpy)(up ? b.target : b.destination,
                                                   (up ? b.source : b.master) + shift, SIZE, kind));
            });
        },
        [queued = size_t{0}]() mutable {
            do
                queue_kernel(nullptr, 10'000'000);
            while (++queued < QUEUED);
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        });
    up ? b.check_target(0, shift, SIZE) : b.check_download(b.destination, shift, SIZE);
    return timing;
}

// Streams share hardware queues, so a staged copy that waits for the host may delay other streams.
Timing other_streams_beside_uploads(const Contender &runtime) {
    constexpr size_t SIZE = 256 * MiB;
    static std::vector<CUstream> streams;
    while (streams.size() < 32)
        streams.push_back(new_stream());
    const Buffers &b = buffers(SIZE);
    const auto copy = FUNCTION(runtime, cudaMemcpyAsync);
    const auto wait = FUNCTION(runtime, cudaStreamSynchronize);
    const auto small_uploads = [&] {
        Timing timing;
        for (CUstream stream : streams) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            const double start = wall_seconds();
            MUST(copy(b.target + SIZE, objects().pinned, 4, cudaMemcpyHostToDevice, stream) ||
                 wait(stream));
            timing.each.push_back(wall_seconds() - start);
            timing.seconds += timing.each.back() / static_cast<double>(streams.size());
        }
        return timing;
    };
    return beside(small_uploads, [&] {
        expect_staging(SIZE, 1);
        MUST(copy(b.target, b.source, SIZE, cudaMemcpyHostToDevice, objects().stream));
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
}

Timing launch_and_download_on_two_cpus(const Contender &runtime, size_t size, bool async) {
    constexpr int REPEATS = 200;
    const Buffers &b = buffers(size * THREADS);
    const size_t shift = Buffers::next_shift();
    const auto blocking = FUNCTION(runtime, cudaMemcpy);
    const auto queued = FUNCTION(runtime, cudaMemcpyAsync);
    cpu_set_t two;
    MUST(sched_getaffinity(0, sizeof two, &two));
    for (int cpu = 0; CPU_COUNT(&two) > 2; cpu++)
        CPU_CLR(cpu, &two);
    std::vector<double> each(size_t{THREADS} * REPEATS);
    Timing timing = time_threads(THREADS, [&](int index) {
        char *to = b.destination + index * size;
        const char *from = b.master + shift + index * size;
        MUST(sched_setaffinity(0, sizeof two, &two));
        for (int i = 0; i < REPEATS; i++) {
            const double start = wall_seconds();
            queue_kernel(nullptr, 0);
            MUST(async ? queued(to, from, size, cudaMemcpyDeviceToHost, nullptr)
                       : blocking(to, from, size, cudaMemcpyDeviceToHost));
            each[index * REPEATS + i] = wall_seconds() - start;
        }
    });
    b.check_download(b.destination, shift, size * THREADS);
    return {timing.seconds / (THREADS * REPEATS), 0, each};
}

} // namespace

Workloads shared_stream_workloads() {
    Workloads all;
    for (const cudaMemcpyKind kind : DIRECTIONS)
        all.push_back(
            {"behind 100 ms of another thread's kernels, " + direction_of(kind) + ", 512 MiB", 0, 3,
             [=](const Contender &runtime) { return copy_behind_kernels(runtime, kind); }});
    all.push_back({"a pinned upload in another stream, beside uploads of 256 MiB", 0, 3,
                   other_streams_beside_uploads});
    for (const bool async : {false, true})
        for (const size_t size : {size_t{8}, 32 * KiB})
            all.push_back({std::string("8 threads on 2 CPUs, launch and ") +
                               (async ? "async " : "") + "download, " + amount(size),
                           0, 11, [=](const Contender &runtime) {
                               return launch_and_download_on_two_cpus(runtime, size, async);
                           }});
    return all;
}
