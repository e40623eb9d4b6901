#include "fast_paths.h"

#include "fixtures.h"
#include "which_runtime.h"

extern "C" {
#include "os/cpu_quota.h"
}

#include <climits>
#include <sched.h>
#include <unistd.h>

unsigned long long read_counter(const std::string &name) {
    unsigned long long value = 0;
    if (our_counters())
        MUST(our_counters()(name.c_str(), &value));
    return value;
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && value != std::string("0") && value != std::string("spin");
}

static bool is_asked_for(const std::string &counter) {
    const std::string family = counter.substr(0, counter.find('.'));
    // The front has no cache, and NVIDIA's runtime decides which of its waits the front sees.
    if ((family == "wait" || family == "cache") && which_runtime() != std::string("lite"))
        return false;
    // By default a medium copy is staged only if the workers happen to be awake.
    if (family == "medium")
        return is_set("CUDART_LITE_COPY_THREADS");
    return family == "wait"    ? is_set("CUDART_LITE_WAIT")
           : family == "cache" ? is_set("CUDART_LITE_MALLOC_CACHE")
                               : true;
}

// A CPU quota is divided among the processes that use the library, so any quota can leave one CPU.
bool may_have_fewer_cpus_than(int count) {
    const CpuQuota quota = find_cpu_quota("");
    if (quota.file >= 0)
        close(quota.file);
    cpu_set_t cpus;
    return quota.cpus != LONG_MAX ||
           (sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) < count);
}

void note_missed_path() {
    puts("! the default settings left a copy to the driver, as on a small or busy machine");
}

// With default settings, these depend on the machine and its load, and not on the test.
static unsigned long long declined() {
    return is_set("CUDART_LITE_COPY_THREADS")
               ? 0
               : read_counter("bypass.early") + read_counter("bypass.busy") +
                     read_counter("bypass.crowded") + read_counter("bypass.disabled");
}

void rehearse(const std::function<int()> &copy) {
    constexpr int MOST_COPIES = 200;
    const unsigned long long before = read_counter("ring.copies");
    for (int copies = 0; copies < MOST_COPIES && read_counter("ring.copies") == before; copies++) {
        MUST(copy());
        if (!our_counters() || may_have_fewer_cpus_than(3))
            break;
    }
}

void pay_for_staging(char *device, size_t size, cudaStream_t stream) {
    Bytes host(size);
    rehearse([&] { return cudaMemcpyAsync(device, host.data(), size, cudaMemcpyDefault, stream); });
    rehearse([&] { return cudaMemcpyAsync(host.data(), device, size, cudaMemcpyDefault, stream); });
}

void pay_for_staging() {
    pay_for_staging(device_memory(32 * MiB), 32 * MiB, nullptr);
}

bool stages_by_default() {
    return our_counters() && !is_set("CUDART_LITE_COPY_THREADS");
}

ExpectRoute::ExpectRoute(std::string counter, unsigned count)
    : counter_(std::move(counter)), expected_(read_counter(counter_) + count),
      declined_before_(declined()) {
    MUST(counter_ == "ring.copies" && count > 0 && !running_case_has(STAGED));
}

ExpectRoute::~ExpectRoute() {
    const unsigned long long count = read_counter(counter_);
    if (!our_counters() || !is_asked_for(counter_) || count == expected_)
        return;
    must_succeed(counter_.c_str(),
                 count > expected_ || declined() - declined_before_ < expected_ - count);
    note_missed_path();
}
