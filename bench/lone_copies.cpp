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

Timing one_copy(const Contender &runtime, cudaMemcpyKind kind, size_t size, Host state) {
    const Buffers &b = buffers(size);
    const bool up = kind == cudaMemcpyHostToDevice;
    const auto copy = FUNCTION(runtime, cudaMemcpyAsync);
    const auto wait = FUNCTION(runtime, cudaStreamSynchronize);
    cudaStream_t stream = objects().stream;
    const size_t at = next_cold_range(size);
    const size_t shift = up ? 0 : Buffers::next_shift();
    char *host = state == Host::UNTOUCHED      ? untouched_pages(size)
                 : state == Host::JUST_WRITTEN ? b.destination
                                               : (up ? b.source : b.destination) + at;
    b.clear_target(size);
    spin_for(400e-6);
    if (state == Host::JUST_WRITTEN)
        memcpy(host, b.source + at, size);
    Timing timing = time_copies(1, [&] {
        MUST(copy(up ? b.target : host, up ? host : b.master + shift + at, size, kind, stream) ||
             wait(stream));
    });
    up ? b.check_target(0, at, size) : b.check_download(host, shift + at, size);
    if (state == Host::UNTOUCHED)
        munmap(host, size);
    return timing;
}

Workload workload(const std::string &name, cudaMemcpyKind kind, size_t size, Host state) {
    return {"a lone copy, " + name + ", " + amount(size), size, 15, [=](const Contender &runtime) {
                Timing mean;
                copies_made += COPIES;
                staging_is_expected =
                    state == Host::UNTOUCHED || (state == Host::COLD && size >= 2 * MiB &&
                                                 !is_left_to_driver(kind, size, false));
                for (int i = 0; i < COPIES; i++) {
                    const Timing timing = one_copy(runtime, kind, size, state);
                    mean.seconds += timing.seconds / COPIES;
                    mean.cpu_seconds += timing.cpu_seconds / COPIES;
                }
                return mean;
            }};
}

} // namespace

Workloads lone_workloads() {
    const std::vector<size_t> sizes = {256 * KiB, 600 * KiB, MiB, 1500 * KiB, 2 * MiB, 6 * MiB};
    Workloads all;
    for (const cudaMemcpyKind kind : DIRECTIONS)
        for (const size_t size : sizes)
            all.push_back(workload(direction_of(kind), kind, size, Host::COLD));
    for (const size_t size : sizes)
        all.push_back(
            workload("just written to device", cudaMemcpyHostToDevice, size, Host::JUST_WRITTEN));
    for (const size_t size : sizes)
        all.push_back(
            workload("device to untouched pages", cudaMemcpyDeviceToHost, size, Host::UNTOUCHED));
    return all;
}
