// Allocation with the opt-in allocation cache enabled.
#include "buffers.h"
#include "objects.h"

namespace {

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

} // namespace

Workloads opt_in_workloads() {
    constexpr const char *CACHE = "CUDART_LITE_MALLOC_CACHE=512M";
    Workloads all;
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
