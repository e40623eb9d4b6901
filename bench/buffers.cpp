#include "buffers.h"

#include "objects.h"

#include <cstring>

namespace {

constexpr size_t SHIFT_STEP = 4 * KiB;
constexpr size_t SHIFTS = 16;
constexpr size_t SLACK = (SHIFTS + 1) * SHIFT_STEP;

Buffers make_buffers(size_t size) {
    const Buffers made = {untouched_pages(size), untouched_pages(size), device_memory(size),
                          device_memory(size)};
    for (size_t at = 0; at < size; at += sizeof at) {
        const size_t word = (at + 1) * 0x9e3779b97f4a7c15ULL;
        const size_t mixed = word ^ (word >> 29);
        memcpy(made.source + at, &mixed, sizeof mixed);
    }
    memset(made.destination, 0, size);
    MUST(FUNCTION(driver(), cuMemcpyHtoD)(reinterpret_cast<CUdeviceptr>(made.master), made.source,
                                          size));
    return made;
}

// The largest buffers take seconds to create, so only the workloads that need them do so.
constexpr size_t USUAL_SIZE = 512 * MiB;
constexpr size_t LARGEST_SIZE = 4 * GiB;

char *make_pinned_copy(size_t size) {
    return static_cast<char *>(
        memcpy(pinned_memory(size + SLACK), buffers(size).source, size + SLACK));
}

} // namespace

const Buffers &buffers(size_t size) {
    if (size < USUAL_SIZE + SHIFT_STEP) {
        static const Buffers usual = make_buffers(USUAL_SIZE + SLACK);
        return usual;
    }
    static const Buffers largest = make_buffers(LARGEST_SIZE + SLACK);
    return largest;
}

char *pinned_copy_of_source(size_t size) {
    if (size < USUAL_SIZE + SHIFT_STEP) {
        static char *const usual = make_pinned_copy(USUAL_SIZE);
        return usual;
    }
    static char *const largest = make_pinned_copy(LARGEST_SIZE);
    return largest;
}

size_t next_cold_range(size_t size) {
    static size_t end;
    const size_t step = (size + SHIFT_STEP - 1) / SHIFT_STEP * SHIFT_STEP;
    end = end + step > USUAL_SIZE ? step : end + step;
    return end - step;
}

size_t Buffers::next_shift() {
    static size_t turn;
    return ++turn % SHIFTS * SHIFT_STEP;
}

void Buffers::clear_target(size_t size) const {
    MUST(FUNCTION(driver(), cuMemsetD8)(reinterpret_cast<CUdeviceptr>(target), 0,
                                        size + SHIFT_STEP));
    synchronize();
}

void Buffers::check_target(size_t target_offset, size_t source_offset, size_t size) const {
    Objects &o = objects();
    const char *received = target + target_offset;
    const char *expected = master + source_offset;
    const void *arguments[] = {&o.counter, static_cast<const void *>(&received),
                               static_cast<const void *>(&expected), &size};
    o.clear_counter();
    MUST(FUNCTION(driver(), cuLaunchKernel)(reinterpret_cast<CUfunction>(o.compare), 1024, 1, 1,
                                            512, 1, 1, 0, o.stream, const_cast<void **>(arguments),
                                            nullptr));
    require(o.read_counter() == 0, "an upload changed the bytes");
}

void Buffers::check_download(const char *received, size_t master_offset, size_t size) const {
    require(memcmp(received, source + master_offset, size) == 0, "a download changed the bytes");
}

ExpectCount::ExpectCount(const Contender &runtime, const char *counter, unsigned long long count)
    : runtime_(runtime), counter_(runtime.is_ours() ? counter : nullptr),
      expected_(counter_ ? runtime.counter(counter) + count : 0) {}

ExpectCount::~ExpectCount() {
    if (counter_)
        require(runtime_.counter(counter_) == expected_,
                std::string("the path of ") + counter_ + " was not taken");
}

void expect_staging(size_t size, size_t copies) {
    copies_made += copies;
    staging_is_expected = size >= 4 * MiB;
}

void warm_up(const Contender &runtime) {
    constexpr size_t SIZE = 32 * MiB;
    const auto copy = FUNCTION(runtime, cudaMemcpy);
    std::vector<char> host(SIZE);
    char *device = device_memory(SIZE);
    for (int i = 0; i < 16; i++)
        MUST(copy(device, host.data(), SIZE, cudaMemcpyHostToDevice) ||
             copy(host.data(), device, SIZE, cudaMemcpyDeviceToHost));
}
