// Pageable copies that come 0.4 ms after the last, and so find the worker threads asleep.
#include "buffers.h"
#include "objects.h"

#include <cstring>
#include <sys/mman.h>

namespace {

constexpr int COPIES = 8;

enum class Host {
    COLD,
    JUST_WRITTEN,
    UNTOUCHED
};

struct Lone {
    cudaMemcpyKind kind;
    size_t size;
    Host state;
    bool blocking = false;
};

Timing one_copy(const Contender &runtime, Lone lone) {
    const size_t size = lone.size;
    const Host state = lone.state;
    const Buffers &b = buffers(size);
    const bool up = lone.kind == cudaMemcpyHostToDevice;
    const auto blocking = FUNCTION(runtime, cudaMemcpy);
    const auto queued = FUNCTION(runtime, cudaMemcpyAsync);
    const auto wait = FUNCTION(runtime, cudaStreamSynchronize);
    cudaStream_t stream = objects().stream;
    const size_t at = next_cold_range(size);
    const size_t shift = up ? 0 : Buffers::next_shift();
    char *host = state == Host::UNTOUCHED      ? untouched_pages(size)
                 : state == Host::JUST_WRITTEN ? b.destination
                                               : (up ? b.source : b.destination) + at;
    char *to = up ? b.target : host;
    const char *from = up ? host : b.master + shift + at;
    b.clear_target(size);
    spin_for(400e-6);
    if (state == Host::JUST_WRITTEN)
        memcpy(host, b.source + at, size);
    Timing timing = time_copies(1, [&] {
        MUST(lone.blocking ? blocking(to, from, size, lone.kind) || wait(nullptr)
                           : queued(to, from, size, lone.kind, stream) || wait(stream));
    });
    up ? b.check_target(0, at, size) : b.check_download(host, shift + at, size);
    if (state == Host::UNTOUCHED)
        munmap(host, size);
    return timing;
}

Workload workload(const std::string &name, Lone lone) {
    const std::string kind = lone.blocking ? "a lone blocking copy, " : "a lone copy, ";
    return {kind + name + ", " + amount(lone.size), lone.size, 15, [=](const Contender &runtime) {
                Timing mean;
                copies_made += COPIES;
                staging_is_expected = lone.state == Host::UNTOUCHED ||
                                      (lone.state == Host::COLD && lone.size >= 2 * MiB &&
                                       !is_left_to_driver(lone.kind, lone.size, lone.blocking));
                for (int i = 0; i < COPIES; i++) {
                    const Timing timing = one_copy(runtime, lone);
                    mean.seconds += timing.seconds / COPIES;
                    mean.cpu_seconds += timing.cpu_seconds / COPIES;
                }
                return mean;
            }};
}

} // namespace

Workloads lone_workloads() {
    constexpr cudaMemcpyKind UP = cudaMemcpyHostToDevice;
    constexpr cudaMemcpyKind DOWN = cudaMemcpyDeviceToHost;
    Workloads all;
    const auto add = [&](const std::string &name, cudaMemcpyKind kind, Host state, bool blocking) {
        for (const size_t size : {256 * KiB, 600 * KiB, MiB, 1500 * KiB, 2 * MiB, 3 * MiB, 6 * MiB})
            if (!blocking || is_left_to_driver(kind, size, false))
                all.push_back(workload(name, {kind, size, state, blocking}));
    };
    for (const bool blocking : {false, true}) {
        add(direction_of(UP), UP, Host::COLD, blocking);
        add("just written to device", UP, Host::JUST_WRITTEN, blocking);
    }
    add(direction_of(DOWN), DOWN, Host::COLD, false);
    add("device to untouched pages", DOWN, Host::UNTOUCHED, false);
    return all;
}
