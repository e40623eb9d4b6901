// Does a burst of the work named on each line of input, and prints its seconds. It is built with
// nvcc's defaults, so only the driver front can serve it.
#include "which_runtime.h"

#include <chrono>
#include <iostream>
#include <string>
#include <vector>

static __global__ void count(int *launches) {
    ++*launches;
}

static void must(bool holds) {
    if (!holds)
        throw std::runtime_error("a call failed, or a byte is wrong");
}

template <typename Call> static double time_each(int repeats, Call call) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; i++)
        must(call() == cudaSuccess);
    must(cudaDeviceSynchronize() == cudaSuccess);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    return time.count() / repeats;
}

static double time_launches(char *device, int repeats, bool alike) {
    int *counter = reinterpret_cast<int *>(device);
    int launches = 0;
    must(cudaMemset(counter, 0, sizeof launches) == cudaSuccess);
    unsigned turn = 0;
    const double seconds = time_each(repeats, [&] {
        count<<<1, 1, alike ? 0 : turn++ % 2>>>(counter);
        return cudaSuccess;
    });
    must(!cudaMemcpy(&launches, counter, sizeof launches, cudaMemcpyDefault) &&
         launches == repeats);
    return seconds;
}

int main() try {
    constexpr size_t LARGE = 256 << 20;
    constexpr size_t MEDIUM = 3 << 19;
    constexpr size_t SMALL = 4 << 10;
    constexpr int REPEATS = 1000;
    require_runtime("vendor");
    std::vector<char> source;
    std::vector<char> destination;
    char *device = nullptr;
    must(cudaMalloc(&device, LARGE) == cudaSuccess);
    std::cout << "ready\n" << std::flush;
    for (std::string work; std::getline(std::cin, work);) {
        if (work == "launch" || work == "launch, unlike the last") {
            std::cout << time_launches(device, REPEATS, work == "launch") << '\n' << std::flush;
            continue;
        }
        const size_t size = work.rfind("small", 0) == 0    ? SMALL
                            : work.rfind("medium", 0) == 0 ? MEDIUM
                                                           : LARGE;
        const int repeats = size == SMALL ? REPEATS : static_cast<int>(LARGE / size);
        source.resize(LARGE);
        destination.resize(LARGE);
        // Medium copies go through all the memory, so that it is out of the cache.
        const size_t step = size == MEDIUM ? size : 0;
        const size_t span = size + step * (repeats - 1);
        for (size_t i = 0; i < span; i += SMALL - 1)
            source[i]++;
        const auto time_copies = [&](char *to, const char *from, cudaMemcpyKind kind) {
            size_t at = 0;
            return time_each(repeats, [&] {
                const cudaError_t result = cudaMemcpy(to + at, from + at, size, kind);
                at += step;
                return result;
            });
        };
        const double up = time_copies(device, source.data(), cudaMemcpyHostToDevice);
        const double down = time_copies(destination.data(), device, cudaMemcpyDeviceToHost);
        must(memcmp(source.data(), destination.data(), span) == 0);
        if (size != SMALL)
            require_counted(size == LARGE ? "ring.copies" : "medium.copies");
        std::cout << (work.find("upload") != std::string::npos ? up : down) << '\n' << std::flush;
    }
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
