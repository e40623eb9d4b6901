// Launches with device and constant variables, from several threads on the default stream.
#include "program.h"

#include <numeric>
#include <thread>
#include <vector>

constexpr int COUNT = 1 << 21;
constexpr int THREADS = 4;

__constant__ int factor;
__device__ unsigned long long totals[THREADS];

__global__ void accumulate(const int *values, int slot) {
    extern __shared__ int staged[];
    staged[threadIdx.x] = values[blockIdx.x * blockDim.x + threadIdx.x] * factor;
    __syncthreads();
    atomicAdd(&totals[slot], staged[blockDim.x - 1 - threadIdx.x]);
}

static void work(int slot) {
    std::vector<int> values(COUNT);
    std::iota(values.begin(), values.end(), slot);
    int *device = nullptr;
    MUST(cudaMalloc(&device, COUNT * sizeof(int)));
    MUST(cudaMemcpy(device, values.data(), COUNT * sizeof(int), cudaMemcpyHostToDevice));
    accumulate<<<COUNT / 256, 256, 256 * sizeof(int)>>>(device, slot);
    MUST(cudaGetLastError());
    MUST(cudaStreamSynchronize(nullptr));
    MUST(cudaFree(device));
}

int main() {
    require_runtime(getenv("EXPECT_RUNTIME"));
    const int three = 3;
    MUST(cudaMemcpyToSymbol(factor, &three, sizeof three));
    MUST(cudaDeviceSynchronize());
    std::thread threads[THREADS];
    for (int slot = 0; slot < THREADS; slot++)
        threads[slot] = std::thread(work, slot);
    for (auto &thread : threads)
        thread.join();

    unsigned long long results[THREADS];
    MUST(cudaMemcpyFromSymbol(results, totals, sizeof results));
    for (int slot = 0; slot < THREADS; slot++) {
        printf("total %d: %llu\n", slot, results[slot]);
        MUST(results[slot] != 3ULL * COUNT * (COUNT - 1 + 2 * slot) / 2);
    }
}
