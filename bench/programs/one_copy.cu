// Starts, makes one pageable copy of the given number of MiB, and exits.
#include "which_runtime.h"

#include <vector>

int main(int argc, char **argv) try {
    require_runtime(getenv("EXPECT_RUNTIME"));
    const std::vector<char> host(argc == 2 ? strtoull(argv[1], nullptr, 10) << 20 : 0, 1);
    char *device = nullptr;
    char last = 0;
    return host.empty() || cudaMalloc(&device, host.size()) ||
           cudaMemcpy(device, host.data(), host.size(), cudaMemcpyHostToDevice) ||
           cudaMemcpy(&last, device + host.size() - 1, 1, cudaMemcpyDeviceToHost) || last != 1;
} catch (const std::exception &) {
    return EXIT_FAILURE;
}
