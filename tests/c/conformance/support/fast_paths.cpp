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
    if (name == "wait.slept")
        return read_counter("wait.parked") + read_counter("wait.blocked");
    if (our_counters())
        MUST(our_counters()(name.c_str(), &value));
    return value;
}

static bool paid;

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && value != std::string("0") && value != std::string("spin");
}

// By default, copies take their fast paths only after more traffic than most cases make.
static bool is_asked_for(const std::string &counter) {
    const std::string family = counter.substr(0, counter.find('.'));
    // The front has no cache, and NVIDIA's runtime decides which of its waits the front sees.
    if ((family == "wait" || family == "cache") && which_runtime() != std::string("lite"))
        return false;
    // By default a medium copy is staged only if the workers happen to be awake.
    if (family == "medium" || family == "small")
        return is_set("CUDART_LITE_COPY_THREADS");
    return family == "wait"    ? is_set("CUDART_LITE_WAIT")
           : family == "cache" ? is_set("CUDART_LITE_MALLOC_CACHE")
                               : paid || is_set("CUDART_LITE_COPY_THREADS");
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

// With default settings, a copy falls back to the driver if the process has too few CPUs, or if
// the machine or the driver is busy. Neither is under the test's control.
static unsigned long long count_of(const std::string &counter) {
    const unsigned long long count = read_counter(counter);
    if (counter != "ring.copies" || is_set("CUDART_LITE_COPY_THREADS"))
        return count;
    return count + (count > 0 ? read_counter("bypass.busy") : 0) +
           (count > 0 || may_have_fewer_cpus_than(3) ? read_counter("bypass.crowded") : 0) +
           (may_have_fewer_cpus_than(2) ? read_counter("bypass.disabled") : 0);
}

void pay_for_staging() {
    Bytes host(32 * MiB);
    char *device = device_memory(host.size());
    for (int round = 0; round < 4; round++)
        MUST(cudaMemcpy(host.data(), device, host.size(), cudaMemcpyDeviceToHost));
    paid = true;
    MUST(our_counters() && count_of("ring.copies") == 0);
}

ExpectRoute::ExpectRoute(std::string counter, unsigned count)
    : counter_(std::move(counter)), expected_(count_of(counter_) + count) {}

ExpectRoute::~ExpectRoute() {
    if (our_counters() && is_asked_for(counter_))
        must_succeed(counter_.c_str(), count_of(counter_) != expected_);
}
