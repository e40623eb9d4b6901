#include "workload.h"

#include <algorithm>
#include <atomic>
#include <ctime>
#include <thread>

std::string amount(size_t bytes) {
    size_t unit = 0;
    for (; bytes % KiB == 0; bytes /= KiB)
        unit++;
    return std::to_string(bytes) + std::vector<const char *>{" B", " KiB", " MiB", " GiB"}.at(unit);
}

static double seconds_on(clockid_t clock) {
    timespec now = {};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

double wall_seconds() {
    return seconds_on(CLOCK_MONOTONIC);
}

double cpu_seconds() {
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

void spin_for(double seconds) {
    for (const double start = wall_seconds(); wall_seconds() - start < seconds;) {
    }
}

Timing time_threads(int count, const std::function<void(int)> &body) {
    CUcontext context = nullptr;
    MUST(FUNCTION(driver(), cuCtxGetCurrent)(&context));
    std::atomic<int> ready{0};
    std::vector<double> starts(count);
    std::vector<double> ends(count);
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (int index = 0; index < count; index++) {
        threads.emplace_back([&, index] {
            MUST(FUNCTION(driver(), cuCtxSetCurrent)(context));
            for (ready++; ready < count;)
                std::this_thread::yield();
            starts[index] = wall_seconds();
            body(index);
            ends[index] = wall_seconds();
        });
    }
    for (std::thread &thread : threads)
        thread.join();
    return {*std::max_element(ends.begin(), ends.end()) -
                *std::min_element(starts.begin(), starts.end()),
            0,
            {}};
}
