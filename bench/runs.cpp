// Runs of pageable copies: back to back, each followed by a wait. Each run starts with the worker
// threads asleep.
#include "buffers.h"
#include "objects.h"

namespace {

using Copy = std::function<int(void *to, const void *from, size_t size)>;

struct Run {
    cudaMemcpyKind kind;
    size_t size;
    int copies;
    bool cached = false; // every copy uses the same host memory
    bool blocking = false;
    bool waits = true; // after each copy, and not only after the last
};

Timing time_run(const Copy &copy, char *host, Run run, size_t shift) {
    const Buffers &b = buffers(0);
    const bool up = run.kind == cudaMemcpyHostToDevice;
    const size_t step = run.cached ? 0 : run.size;
    const size_t span = run.size + step * (run.copies - 1);
    const size_t start = run.cached ? 0 : next_cold_range(span);
    size_t at = 0;
    int left = run.copies;
    b.clear_target(span);
    Timing timing = time_copies(run.copies, [&] {
        MUST(up ? copy(b.target + at, host + start + at, run.size)
                : copy(host + start + at, b.master + shift + start + at, run.size));
        at += step;
        if (--left == 0 && !run.waits)
            synchronize();
    });
    up ? b.check_target(0, start, span) : b.check_download(host + start, shift + start, span);
    return timing;
}

Timing on_runtime(const Contender &runtime, Run run) {
    const Buffers &b = buffers(0);
    const Copy copy = [run, blocking = FUNCTION(runtime, cudaMemcpy),
                       queued = FUNCTION(runtime, cudaMemcpyAsync),
                       wait = FUNCTION(runtime, cudaStreamSynchronize),
                       stream = objects().stream](void *to, const void *from, size_t size) {
        return run.blocking
                   ? blocking(to, from, size, run.kind) || (run.waits && wait(nullptr))
                   : queued(to, from, size, run.kind, stream) || (run.waits && wait(stream));
    };
    copies_made += run.copies;
    staging_is_expected =
        run.size >= MiB && run.copies > 4 && !is_left_to_driver(run.kind, run.size, run.blocking);
    return time_run(copy, run.kind == cudaMemcpyHostToDevice ? b.source : b.destination, run,
                    Buffers::next_shift());
}

// A download writes the bytes that the pinned buffer already holds.
Timing from_pinned(Run run) {
    const Copy copy = [queued = FUNCTION(driver(), cuMemcpyAsync),
                       wait = FUNCTION(driver(), cuStreamSynchronize),
                       stream = objects().stream](void *to, const void *from, size_t size) {
        return queued(reinterpret_cast<CUdeviceptr>(to), reinterpret_cast<CUdeviceptr>(from), size,
                      stream) ||
               wait(stream);
    };
    return time_run(copy, pinned_copy_of_source(0), run, 0);
}

Workload workload(const std::string &name, Run run) {
    return {name + ", " + direction_of(run.kind) + ", " + amount(run.size), run.size,
            run.size * run.copies > 16 * MiB ? 9 : 41,
            [=](const Contender &runtime) { return on_runtime(runtime, run); }};
}

} // namespace

Workloads run_workloads() {
    constexpr size_t LONG_RUN = 64 * MiB;
    Workloads all;
    for (const cudaMemcpyKind kind : DIRECTIONS) {
        for (size_t size = 256 * KiB; size <= 8 * MiB; size *= 2) {
            const Run run = {kind, size, static_cast<int>(LONG_RUN / size)};
            all.push_back(workload("a run", run));
            all.back().limit = [=] { return from_pinned(run); };
        }
        for (const size_t size : {256 * KiB, MiB, 4 * MiB}) {
            const int copies = static_cast<int>(LONG_RUN / size);
            all.push_back(workload("a blocking run", {kind, size, copies, false, true}));
            all.push_back(workload("a cached run", {kind, size, copies, true}));
            if (kind == cudaMemcpyHostToDevice)
                all.push_back(workload("a cached run without waits",
                                       {kind, size, copies, true, false, false}));
        }
        // The worst length: its last copy wakes the workers, too late for any gain.
        for (const size_t size : {256 * KiB, MiB})
            all.push_back(workload("a short run", {kind, size, static_cast<int>(MiB / size) + 1}));
    }
    return all;
}
