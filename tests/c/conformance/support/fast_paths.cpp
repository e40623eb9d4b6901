#include "fast_paths.h"

#include "observe.h"

#include <dlfcn.h>

using GetCounter = int (*)(const char *, unsigned long long *);

static GetCounter extension() {
    return reinterpret_cast<GetCounter>(dlsym(RTLD_DEFAULT, "cudartLiteGetCounter"));
}

static unsigned long long read_counter(const std::string &name) {
    unsigned long long value = 0;
    if (name == "wait.slept")
        return read_counter("wait.parked") + read_counter("wait.blocked");
    if (extension())
        MUST(extension()(name.c_str(), &value));
    return value;
}

// By default, copies take their fast paths only after more traffic than a case makes.
static bool is_asked_for(const std::string &counter) {
    const std::string family = counter.substr(0, counter.find('.'));
    const char *value = getenv(family == "wait"    ? "CUDART_LITE_WAIT"
                               : family == "cache" ? "CUDART_LITE_MALLOC_CACHE"
                                                   : "CUDART_LITE_COPY_THREADS");
    return value && value != std::string("0") && value != std::string("spin");
}

ExpectRoute::ExpectRoute(std::string counter, unsigned count)
    : counter_(std::move(counter)), expected_(read_counter(counter_) + count) {}

ExpectRoute::~ExpectRoute() {
    if (extension() && is_asked_for(counter_))
        must_succeed(counter_.c_str(), read_counter(counter_) != expected_);
}
