#include "fast_paths.h"

#include "fixtures.h"

#include <dlfcn.h>

using GetCounter = int (*)(const char *, unsigned long long *);

static GetCounter extension() {
    return reinterpret_cast<GetCounter>(dlsym(RTLD_DEFAULT, "cudartLiteGetCounter"));
}

unsigned long long read_counter(const std::string &name) {
    unsigned long long value = 0;
    if (name == "wait.slept")
        return read_counter("wait.parked") + read_counter("wait.blocked");
    if (extension())
        MUST(extension()(name.c_str(), &value));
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
    return family == "wait"    ? is_set("CUDART_LITE_WAIT")
           : family == "cache" ? is_set("CUDART_LITE_MALLOC_CACHE")
                               : paid || is_set("CUDART_LITE_COPY_THREADS");
}

// By default the ring also needs a CPU to spare, which a busy test machine may not have.
static unsigned long long count_of(const std::string &counter) {
    const bool may_step_aside = counter == "ring.copies" && !is_set("CUDART_LITE_COPY_THREADS");
    return read_counter(counter) +
           (may_step_aside ? read_counter("bypass.crowded") + read_counter("bypass.disabled") : 0);
}

void pay_for_staging() {
    Bytes host(32 * MiB);
    char *device = device_memory(host.size());
    for (int round = 0; round < 4 + 256; round++)
        MUST(cudaMemcpy(host.data(), device, round < 4 ? host.size() : 1, cudaMemcpyDeviceToHost));
    paid = true;
    MUST(extension() && (count_of("ring.copies") == 0 || count_of("small.downloads") == 0));
}

ExpectRoute::ExpectRoute(std::string counter, unsigned count)
    : counter_(std::move(counter)), expected_(count_of(counter_) + count) {}

ExpectRoute::~ExpectRoute() {
    if (extension() && is_asked_for(counter_))
        must_succeed(counter_.c_str(), count_of(counter_) != expected_);
}
