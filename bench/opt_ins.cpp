// Waits and allocation under the settings that a user must ask for.
#include "buffers.h"
#include "objects.h"

namespace {

enum class Wait {
    STREAM,
    EVENT,
    DEVICE
};

Timing launch_and_wait(const Contender &runtime, Wait wait, long long nanoseconds,
                       const char *counter) {
    Objects &o = objects();
    const int repeats = nanoseconds == 0 ? 50 : nanoseconds > 2'000'000 ? 1 : 5;
    const auto launch = FUNCTION(runtime, cudaLaunchKernel);
    const auto record = FUNCTION(runtime, cudaEventRecord);
    const auto wait_for_stream = FUNCTION(runtime, cudaStreamSynchronize);
    const auto wait_for_event = FUNCTION(runtime, cudaEventSynchronize);
    const auto wait_for_device = FUNCTION(runtime, cudaDeviceSynchronize);
    const ExpectCount slept(runtime, nanoseconds ? counter : nullptr, repeats);
    void *arguments[] = {&o.counter, &nanoseconds};
    o.clear_counter();
    Timing timing = time_each(repeats, [&] {
        MUST(launch(nanoseconds ? o.count_after : o.count, 1, 1, arguments, 0, o.stream));
        if (wait == Wait::EVENT)
            MUST(record(o.event, o.stream) || wait_for_event(o.event));
        else
            MUST(wait == Wait::STREAM ? wait_for_stream(o.stream) : wait_for_device());
    });
    require(o.read_counter() == static_cast<unsigned>(repeats), "queued work went missing");
    return timing;
}

template <typename Allocate, typename Free>
Timing allocate_and_free(const Contender &runtime, Allocate allocate, Free release, size_t size,
                         int repeats) {
    const auto once = [&] {
        void *memory = nullptr;
        MUST(allocate(&memory, size) || release(memory));
    };
    once();
    const ExpectCount reused(runtime, "cache.hits", repeats);
    return time_each(repeats, once);
}

void add_waits(Workloads &all, const std::string &name, Wait wait, bool block) {
    const std::string prefix = (block ? "block, " : "park, ") + name + " wait, ";
    for (const long long milliseconds : {0, 2, 20}) {
        const std::string kernel =
            milliseconds ? std::to_string(milliseconds) + " ms kernel" : "round trip";
        all.push_back({prefix + kernel, 0, milliseconds ? 11 : 101,
                       [=](const Contender &runtime) {
                           return launch_and_wait(runtime, wait, milliseconds * 1'000'000,
                                                  block ? "wait.blocked" : "wait.parked");
                       },
                       nullptr, block ? "CUDART_LITE_WAIT=block" : "CUDART_LITE_WAIT=park"});
    }
}

} // namespace

Workloads opt_in_workloads() {
    constexpr const char *CACHE = "CUDART_LITE_MALLOC_CACHE=512M";
    Workloads all;
    add_waits(all, "stream", Wait::STREAM, false);
    add_waits(all, "event", Wait::EVENT, false);
    add_waits(all, "device", Wait::DEVICE, false);
    add_waits(all, "stream", Wait::STREAM, true);
    for (const size_t size : {4 * KiB, 2 * MiB, 64 * MiB})
        all.push_back({"cache, cudaMalloc and cudaFree, " + amount(size), 0, 21,
                       [=](const Contender &runtime) {
                           return allocate_and_free(runtime, FUNCTION(runtime, cudaMalloc),
                                                    FUNCTION(runtime, cudaFree), size, 50);
                       },
                       nullptr, CACHE});
    all.push_back({"cache, cudaMallocHost and cudaFreeHost, 16 MiB", 0, 7,
                   [=](const Contender &runtime) {
                       return allocate_and_free(runtime, FUNCTION(runtime, cudaMallocHost),
                                                FUNCTION(runtime, cudaFreeHost), 16 * MiB, 5);
                   },
                   nullptr, CACHE});
    return all;
}
