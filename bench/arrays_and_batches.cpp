// Pageable copies of arrays and in batches, with pinned memory as the limit.
#include "buffers.h"
#include "objects.h"

#include <map>

namespace {

constexpr size_t WIDTH = 4 * KiB;

const Contender &vendor() {
    static const Contender runtime(private_copy_of(VENDOR_LIBRARY));
    return runtime;
}

cudaArray_t array_of(const Contender &runtime, size_t size) {
    static std::map<size_t, cudaArray_t> arrays;
    const cudaChannelFormatDesc bytes = {8, 0, 0, 0, cudaChannelFormatKindUnsigned};
    if (!arrays[size])
        MUST(FUNCTION(runtime, cudaMallocArray)(&arrays[size], &bytes, WIDTH, size / WIDTH, 0));
    return arrays[size];
}

// Both directions run, so that the bytes can be checked. Only one is timed.
Timing through_array(const Contender &runtime, cudaMemcpyKind kind, size_t size, bool pinned) {
    const Buffers &b = buffers(size);
    const bool up = kind == cudaMemcpyHostToDevice;
    const size_t at = next_cold_range(size);
    char *locked = pinned ? pinned_copy_of_source(size) : nullptr;
    const char *from = (pinned && up ? locked : b.source) + at;
    char *to = pinned && !up ? locked + at : b.destination;
    cudaArray_t array = array_of(runtime, size);
    const auto write = FUNCTION(up ? runtime : vendor(), cudaMemcpy2DToArray);
    const auto read = FUNCTION(up ? vendor() : runtime, cudaMemcpy2DFromArray);
    const Timing upload = time_copies(1, [&] {
        MUST(write(array, 0, 0, from, WIDTH, WIDTH, size / WIDTH, cudaMemcpyHostToDevice));
        synchronize();
    });
    const Timing download = time_copies(1, [&] {
        MUST(read(to, WIDTH, array, 0, 0, WIDTH, size / WIDTH, cudaMemcpyDeviceToHost));
    });
    copies_made++;
    b.check_download(to, at, size);
    return up ? upload : download;
}

#if CUDART_VERSION >= 13000
Timing batch(const Contender &runtime, size_t size, size_t count, bool pinned) {
    const Buffers &b = buffers(0);
    const size_t at = next_cold_range(size * count);
    const char *host = (pinned ? pinned_copy_of_source(0) : b.source) + at;
    const auto copy = FUNCTION(runtime, cudaMemcpyBatchAsync);
    const std::vector<size_t> sizes(count, size);
    std::vector<void *> targets;
    std::vector<const void *> sources;
    for (size_t i = 0; i < count; i++) {
        targets.push_back(b.target + i * size);
        sources.push_back(host + i * size);
    }
    cudaMemcpyAttributes attributes = {};
    attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    size_t first = 0;
    b.clear_target(size * count);
    copies_made += count;
    Timing timing = time_copies(1, [&] {
        MUST(copy(targets.data(), sources.data(), sizes.data(), count, &attributes, &first, 1,
                  objects().stream));
        synchronize();
    });
    b.check_target(0, at, size * count);
    return timing;
}
#endif

Workload with_limit(const std::string &name, size_t size,
                    const std::function<Timing(const Contender &, bool pinned)> &work) {
    return {name, size, size < 16 * MiB ? 21 : 7,
            [=](const Contender &runtime) { return work(runtime, false); },
            [=] { return work(vendor(), true); }};
}

} // namespace

Workloads array_and_batch_workloads() {
    Workloads all;
    for (const cudaMemcpyKind kind : DIRECTIONS)
        for (const size_t size : {MiB, 3 * MiB, 12 * MiB, 64 * MiB})
            all.push_back(with_limit("an array, " + direction_of(kind) + ", " + amount(size), size,
                                     [=](const Contender &runtime, bool pinned) {
                                         return through_array(runtime, kind, size, pinned);
                                     }));
#if CUDART_VERSION >= 13000
    for (const size_t size : {MiB, 16 * MiB})
        all.push_back(with_limit("a batch, pageable to device, 8 x " + amount(size), 8 * size,
                                 [=](const Contender &runtime, bool pinned) {
                                     return batch(runtime, size, 8, pinned);
                                 }));
#endif
    return all;
}
