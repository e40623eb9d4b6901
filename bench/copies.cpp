// Plain pageable copies of every size, with the same copy from pinned memory as the limit.
#include "buffers.h"
#include "objects.h"

namespace {

using Copy = std::function<int(void *to, const void *from, size_t size)>;

struct Shape {
    size_t size, host_offset, device_offset;
    bool cold = false; // each download goes to memory that is not in the cache

    int repeats() const {
        return size <= MiB ? 20 : 1;
    }
    int rounds() const {
        return size >= GiB ? 3 : size > 16 * MiB ? 11 : 41;
    }
};

// An upload may return before its last bytes arrive, so its time includes a synchronise.
Timing upload(const Copy &copy, const char *host, Shape shape) {
    const Buffers &b = buffers(shape.size);
    b.clear_target(shape.size);
    Timing timing = time_copies(shape.repeats(), [&] {
        MUST(copy(b.target + shape.device_offset, host + shape.host_offset, shape.size));
        synchronize();
    });
    b.check_target(shape.device_offset, shape.host_offset, shape.size);
    return timing;
}

Timing download(const Copy &copy, char *host, Shape shape, size_t shift) {
    const Buffers &b = buffers(shape.size);
    const size_t from = shift + shape.device_offset;
    char *to = host + shape.host_offset;
    Timing timing = time_copies(shape.repeats(), [&] {
        to = shape.cold ? host + next_cold_range(shape.size) : to;
        MUST(copy(to, b.master + from, shape.size));
    });
    b.check_download(to, from, shape.size);
    return timing;
}

Timing on_runtime(const Contender &runtime, cudaMemcpyKind kind, Shape shape, bool async) {
    const Buffers &b = buffers(shape.size);
    const Copy copy = [&, blocking = FUNCTION(runtime, cudaMemcpy),
                       queued = FUNCTION(runtime, cudaMemcpyAsync),
                       stream = objects().stream](void *to, const void *from, size_t size) {
        return async ? queued(to, from, size, kind, stream) : blocking(to, from, size, kind);
    };
    expect_staging(shape.size, shape.repeats());
    return kind == cudaMemcpyHostToDevice
               ? upload(copy, b.source, shape)
               : download(copy, b.destination, shape, Buffers::next_shift());
}

// One pinned buffer serves both directions, since a download writes the bytes that it already
// holds.
Timing from_pinned(cudaMemcpyKind kind, Shape shape) {
    const Copy copy = [function = FUNCTION(driver(), cuMemcpy)](void *to, const void *from,
                                                                size_t size) {
        return function(reinterpret_cast<CUdeviceptr>(to), reinterpret_cast<CUdeviceptr>(from),
                        size);
    };
    char *pinned = pinned_copy_of_source(shape.size);
    return kind == cudaMemcpyHostToDevice ? upload(copy, pinned, shape)
                                          : download(copy, pinned, shape, 0);
}

Workload workload(const std::string &name, cudaMemcpyKind kind, Shape shape, bool async = false) {
    return {name, shape.size, shape.rounds(),
            [=](const Contender &runtime) { return on_runtime(runtime, kind, shape, async); }};
}

} // namespace

Workloads copy_workloads() {
    const std::vector<size_t> sizes = {1,        4,         256,       4 * KiB, 16 * KiB,
                                       64 * KiB, 256 * KiB, MiB,       2 * MiB, 4 * MiB,
                                       16 * MiB, 64 * MiB,  256 * MiB, 4 * GiB};
    Workloads all;
    for (const cudaMemcpyKind kind : DIRECTIONS) {
        for (const size_t size : sizes) {
            all.push_back(workload(direction_of(kind) + ", " + amount(size), kind, {size, 0, 0}));
            all.back().limit = [=] { return from_pinned(kind, {size, 0, 0}); };
        }
        for (const size_t size : {size_t{4}, 64 * KiB, MiB, 4 * MiB, 64 * MiB, 4 * GiB})
            all.push_back(workload("unaligned " + direction_of(kind) + ", " + amount(size) + " + 1",
                                   kind, {size + 1, 3, 5}));
    }
    for (const bool async : {false, true}) {
        const std::string name = async ? "async device to " : "device to ";
        for (const size_t size : sizes) {
            if (async && size <= 256 * KiB && size != 1 && size != 256)
                all.push_back(workload(name + "pageable, " + amount(size), cudaMemcpyDeviceToHost,
                                       {size, 0, 0}, true));
            if (size >= 4 * KiB && size <= (async ? 256 * KiB : 16 * MiB))
                all.push_back(workload(name + "cold pages, " + amount(size), cudaMemcpyDeviceToHost,
                                       {size, 0, 0, true}, async));
        }
    }
    return all;
}
