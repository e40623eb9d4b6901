// Memory to copy between, and the checks that every byte arrived.
#pragma once

#include "workload.h"

struct Buffers {
    char *source;      // pageable, and never written again
    char *destination; // pageable, with its pages present
    char *master;      // on the device, and equal to the source
    char *target;      // on the device

    // Returns a new offset into `master` each time, so that stale bytes cannot pass a check.
    static size_t next_shift();
    void clear_target(size_t size) const;
    void check_target(size_t target_offset, size_t source_offset, size_t size) const;
    void check_download(const char *received, size_t master_offset, size_t size) const;
};

// Each has room for this size, and for a shift and a misalignment.
const Buffers &buffers(size_t size);
char *pinned_copy_of_source(size_t size);

// Returns an offset. It cycles through more host memory than any CPU cache holds.
size_t next_cold_range(size_t size);

// Fails unless our runtime's counter rises by `count` during this object's lifetime. Checks
// nothing on NVIDIA's runtime.
class ExpectCount {
  public:
    ExpectCount(const Contender &runtime, const char *counter, unsigned long long count);
    ExpectCount(const ExpectCount &) = delete;
    ExpectCount &operator=(const ExpectCount &) = delete;
    ~ExpectCount();

  private:
    const Contender &runtime_;
    const char *counter_;
    unsigned long long expected_;
};

// Announces copies on an idle machine. If they are large, they must be staged.
void expect_staging(size_t size, size_t copies);
// Copies enough for the runtime to set up its staging buffers.
void warm_up(const Contender &runtime);

constexpr cudaMemcpyKind DIRECTIONS[] = {cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost};

inline std::string direction_of(cudaMemcpyKind kind) {
    return kind == cudaMemcpyHostToDevice ? "pageable to device" : "device to pageable";
}

// Our runtime never stages such a copy.
inline bool is_left_to_driver(cudaMemcpyKind kind, size_t size, bool blocking) {
    return kind == cudaMemcpyHostToDevice && !blocking && size <= 2 * MiB;
}

// Pauses after the copies, so that the worker threads go to sleep and their idle CPU time counts.
template <typename Operation> Timing time_copies(int repeats, Operation operation) {
    const double cpu_before = cpu_seconds();
    Timing timing = time_each(repeats, operation);
    const double pause_start = wall_seconds();
    spin_for(300e-6);
    timing.cpu_seconds = (cpu_seconds() - cpu_before - (wall_seconds() - pause_start)) / repeats;
    return timing;
}
