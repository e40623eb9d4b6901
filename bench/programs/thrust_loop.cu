// Prints the seconds per iteration of a loop in which Thrust allocates vectors and scratch space.
#include "which_runtime.h"

#include <chrono>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

static bool sort_and_sum() {
    constexpr long long LENGTH = 1 << 18;
    thrust::device_vector<int> values(LENGTH);
    thrust::sequence(values.rbegin(), values.rend());
    thrust::sort(values.begin(), values.end());
    return thrust::reduce(values.begin(), values.end(), 0LL) == LENGTH * (LENGTH - 1) / 2 &&
           values[1] == 1;
}

int main() try {
    constexpr int TURNS = 200;
    require_runtime(getenv("EXPECT_RUNTIME"));
    bool right = sort_and_sum();
    const auto start = std::chrono::steady_clock::now();
    for (int turn = 0; turn < TURNS; turn++)
        right &= sort_and_sum();
    printf("%.9f\n",
           std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / TURNS);
    require_counted("cache.hits");
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception &error) {
    fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
}
