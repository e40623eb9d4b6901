#include "ring_probe.h"

#include "observe.h"

#include <dlfcn.h>

using GetCounter = int (*)(const char *, unsigned long long *);

static GetCounter extension() {
    return reinterpret_cast<GetCounter>(dlsym(RTLD_DEFAULT, "cudartLiteGetCounter"));
}

static unsigned long long read_counter(const char *name) {
    unsigned long long value = 0;
    if (extension())
        MUST(extension()(name, &value));
    return value;
}

ExpectRoute::ExpectRoute(const char *counter, unsigned copies)
    : counter_(counter), expected_(read_counter(counter) + copies) {}

ExpectRoute::~ExpectRoute() {
    if (extension())
        must_succeed(counter_, read_counter(counter_) != expected_);
}
