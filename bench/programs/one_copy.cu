// one_copy MIB [down]: starts, makes one pageable copy, prints its seconds, and exits.
#include "which_runtime.h"

#include <chrono>
#include <vector>

int main(int argc, char **argv) try {
    require_runtime(getenv("EXPECT_RUNTIME"));
    const bool down = argc > 2;
    std::vector<char> host(argc >= 2 ? strtoull(argv[1], nullptr, 10) << 20 : 0, 1);
    char *device = nullptr;
    char last = 0;
    if (host.empty() || cudaMalloc(&device, host.size()) || cudaMemset(device, 2, host.size()) ||
        cudaDeviceSynchronize())
        return EXIT_FAILURE;
    const auto start = std::chrono::steady_clock::now();
    const bool failed = cudaMemcpy(down ? host.data() : device, down ? device : host.data(),
                                   host.size(), cudaMemcpyDefault) ||
                        cudaMemcpy(&last, device + host.size() - 1, 1, cudaMemcpyDeviceToHost);
    printf("%f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    return failed || last != host.back();
} catch (const std::exception &) {
    return EXIT_FAILURE;
}
