// Times a kernel and the call that waits for it. Each line is a name, seconds and CPU seconds.
#include "which_runtime.h"

#include <ctime>
#include <functional>
#include <vector>

static __device__ long long now_ns() {
    long long now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

static __global__ void work_for(long long nanoseconds) {
    for (const long long start = now_ns(); now_ns() - start < nanoseconds;) {
    }
}

static void must(int result) {
    if (result != 0)
        exit(EXIT_FAILURE);
}

static double seconds_on(clockid_t clock) {
    timespec now = {};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

static void time_requests(const char *ending, int milliseconds, const std::function<int()> &wait) {
    const int repeats = milliseconds == 0 ? 500 : 100 / milliseconds;
    const double start = seconds_on(CLOCK_MONOTONIC);
    const double cpu_start = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    for (int i = 0; i < repeats; i++) {
        work_for<<<1, 1>>>(milliseconds * 1'000'000LL);
        must(wait());
    }
    printf("%d ms kernel, then %s;%g;%g\n", milliseconds, ending,
           (seconds_on(CLOCK_MONOTONIC) - start) / repeats,
           (seconds_on(CLOCK_PROCESS_CPUTIME_ID) - cpu_start) / repeats);
}

int main() try {
    require_runtime(getenv("EXPECT_RUNTIME"));
    std::vector<char> host(4 << 20);
    char *device = nullptr;
    void *spare = nullptr;
    cudaEvent_t event = nullptr;
    const auto download = [&](size_t size) {
        return cudaMemcpy(host.data(), device, size, cudaMemcpyDeviceToHost);
    };
    must(cudaMalloc(&device, host.size()) || cudaEventCreate(&event));
    work_for<<<1, 1>>>(0);
    for (int i = 0; i < 256; i++)
        must(download(i < 40 ? host.size() : 1) || download(1));
    for (const int milliseconds : {0, 2, 20})
        time_requests("a stream wait", milliseconds, [] { return cudaStreamSynchronize(nullptr); });
    time_requests("an event wait", 20,
                  [&] { return cudaEventRecord(event) || cudaEventSynchronize(event); });
    time_requests("a device wait", 20, cudaDeviceSynchronize);
    time_requests("a free", 20, [&] { return cudaMalloc(&spare, 1) || cudaFree(spare); });
    time_requests("a download of 4 KiB", 20, [&] { return download(4 << 10); });
    time_requests("a download of 4 MiB", 20, [&] { return download(host.size()); });
    require_counted("wait.parked");
    require_counted("ring.copies");
} catch (const std::exception &) {
    return EXIT_FAILURE;
}
