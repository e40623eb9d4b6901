// Sends enough bytes through a kernel for the default settings to stage the copies.
#include "program.h"

#include <numeric>
#include <vector>

constexpr unsigned WORDS = 1 << 24;

// One warp, because a debugger takes long to stop many.
__global__ void add_index(unsigned *words) {
    words[threadIdx.x * (WORDS / warpSize)] += threadIdx.x;
}

int main() try {
    require_runtime(getenv("EXPECT_RUNTIME"));
    std::vector<unsigned> host(WORDS, 1);
    const size_t size = host.size() * sizeof host[0];
    unsigned *device = nullptr;
    MUST(cudaMalloc(&device, size));
    for (int round = 0; round < 3; round++) {
        MUST(cudaMemcpy(device, host.data(), size, cudaMemcpyHostToDevice));
        add_index<<<1, 32>>>(device);
        MUST(cudaMemcpy(host.data(), device, size, cudaMemcpyDeviceToHost));
    }
    MUST(cudaFree(device));
    // Under compute-sanitizer and ncu the driver makes every copy.
    require_counted(getenv("EXPECT_NO_STAGING") ? "bypass.disabled" : "ring.copies");
    printf("sum %llu\n", std::accumulate(host.begin(), host.end(), 0ULL));
} catch (const std::exception &) {
    return EXIT_FAILURE;
}
