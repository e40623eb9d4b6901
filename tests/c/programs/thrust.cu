#include "program.h"

#include <algorithm>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/sort.h>

int main() try {
    require_runtime(getenv("EXPECT_RUNTIME"));
    thrust::host_vector<unsigned> values(1 << 22);
    unsigned state = 1;
    for (unsigned &value : values)
        value = state = state * 1664525U + 1013904223U;
    thrust::device_vector<unsigned> on_device = values;
    thrust::sort(on_device.begin(), on_device.end());
    printf("sum %u\n", thrust::reduce(on_device.begin(), on_device.end()));
    const thrust::host_vector<unsigned> sorted = on_device;
    std::sort(values.begin(), values.end());
    MUST(sorted != values);
} catch (const std::exception &error) {
    fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
}
