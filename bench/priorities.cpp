// Uploads by and after threads of another priority.
#include "buffers.h"
#include "contended.h"

#include <sys/resource.h>

namespace {

constexpr size_t SIZE = 256 * MiB;

Timing upload_with_nice(const Contender &runtime, int nice) {
    Timing timing;
    time_threads(1, [&](int) {
        MUST(setpriority(PRIO_PROCESS, 0, nice));
        timing = time_singly(runtime, cudaMemcpyHostToDevice, SIZE, 2);
    });
    return timing;
}

bool may_raise_priority() {
    bool may = false;
    time_threads(1, [&](int) { may = setpriority(PRIO_PROCESS, 0, -20) == 0; });
    return may;
}

Timing urgent_upload(const Contender &runtime) {
    return beside_busy_threads(3 * allowed_cpus(), [&] { return upload_with_nice(runtime, -20); });
}

Timing upload_after_a_nice_thread(const Contender &runtime) {
    upload_with_nice(runtime, 19);
    return time_singly(runtime, cudaMemcpyHostToDevice, SIZE, 2);
}

} // namespace

Workloads priority_workloads() {
    // The setting changes nothing, but gives the row a runtime whose first copy is the nice
    // thread's.
    Workloads all = {{"after a thread of nice 19, pageable to device, 256 MiB", SIZE, 5,
                      upload_after_a_nice_thread, nullptr, "CUDART_LITE_LEAN=0"}};
    if (may_raise_priority())
        all.push_back(
            {"nice -20 beside busy threads, pageable to device, 256 MiB", SIZE, 5, urgent_upload});
    return all;
}
