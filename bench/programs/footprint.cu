// Does the step named on each line of input, and prints a number. It is built with nvcc's defaults.
#include "which_runtime.h"

#include <array>
#include <chrono>
#include <cuda.h>
#include <fstream>
#include <iostream>
#include <string>
#include <unistd.h>

static __global__ void spin(long long cycles) {
    for (const long long start = clock64(); clock64() - start < cycles;) {
    }
}

static void must(int result) {
    if (result != 0)
        throw std::runtime_error("a call failed with " + std::to_string(result));
}

static void create_own_context() {
    void *create = nullptr;
    CUcontext context = nullptr;
    must(cudaGetDriverEntryPointByVersion("cuCtxCreate", &create, CUDA_VERSION, cudaEnableDefault));
    must(reinterpret_cast<decltype(cuCtxCreate) *>(create)(&context, nullptr, 0, 0));
}

static double resident_bytes() {
    double size = 0;
    double pages = 0;
    spin<<<1, 1>>>(0);
    must(cudaDeviceSynchronize());
    std::ifstream("/proc/self/statm") >> size >> pages;
    return pages * getpagesize();
}

// Four streams get four short kernels each, either one stream after another or by turns.
static double time_streams(bool by_turns) {
    std::array<cudaStream_t, 4> streams{};
    for (cudaStream_t &stream : streams)
        must(cudaStreamCreate(&stream));
    const auto start = std::chrono::steady_clock::now();
    for (size_t i = 0; i < 16; i++)
        spin<<<1, 1, 0, streams.at(by_turns ? i % 4 : i / 4)>>>(2000000);
    must(cudaDeviceSynchronize());
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    for (cudaStream_t stream : streams)
        must(cudaStreamDestroy(stream));
    return time.count();
}

int main() try {
    require_runtime("vendor");
    std::cout << "ready\n" << std::flush;
    for (std::string step; std::getline(std::cin, step);) {
        double number = 0;
        if (step == "primary")
            must(cudaFree(nullptr));
        else if (step == "own")
            create_own_context();
        else
            number = step == "resident" ? resident_bytes() : time_streams(step == "by turns");
        std::cout << number << '\n' << std::flush;
    }
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
