// Pinning host memory. Only the call that pins is timed.
#include "buffers.h"
#include "objects.h"

#include <cstring>
#include <sys/mman.h>

namespace {

constexpr size_t SIZE = 512 * MiB;

void check_last_bytes(char *pinned) {
    const Buffers &b = buffers(0);
    MUST(FUNCTION(driver(), cuMemcpyDtoH)(pinned + SIZE - MiB,
                                          reinterpret_cast<CUdeviceptr>(b.master), MiB));
    b.check_download(pinned + SIZE - MiB, 0, MiB);
}

Timing register_pages(const Contender &runtime, bool touched) {
    char *pages = untouched_pages(SIZE);
    if (touched)
        memset(pages, 1, SIZE);
    const ExpectCount route(runtime, "pin.prefaulted", !touched && allowed_cpus() > 1);
    Timing timing =
        time_each(1, [&] { MUST(FUNCTION(runtime, cudaHostRegister)(pages, SIZE, 0)); });
    check_last_bytes(pages);
    MUST(FUNCTION(runtime, cudaHostUnregister)(pages) || munmap(pages, SIZE));
    return timing;
}

Timing allocate(const Contender &runtime) {
    void *memory = nullptr;
    const ExpectCount route(runtime, "pin.allocated", 1);
    Timing timing = time_each(
        1, [&] { MUST(runtime.function<int(void **, size_t)>("cudaMallocHost")(&memory, SIZE)); });
    check_last_bytes(static_cast<char *>(memory));
    MUST(FUNCTION(runtime, cudaFreeHost)(memory));
    return timing;
}

} // namespace

Workloads pinning_workloads() {
    return {{"cudaHostRegister, 512 MiB untouched", 0, 3,
             [](const Contender &runtime) { return register_pages(runtime, false); }},
            {"cudaHostRegister, 512 MiB in use", 0, 3,
             [](const Contender &runtime) { return register_pages(runtime, true); }},
            {"fast pinning, cudaMallocHost, 512 MiB", 0, 3, allocate, nullptr,
             "CUDART_LITE_FAST_PINNING=1"}};
}
