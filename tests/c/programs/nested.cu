// Dynamic parallelism: kernels that launch kernels, and read the device-side runtime's errors.
#include "program.h"

__global__ void leaf(int *total, int amount) {
    atomicAdd(total, amount);
}

__global__ void branch(int *results) {
    leaf<<<2, 8>>>(results, static_cast<int>(threadIdx.x));
    if (threadIdx.x > 0)
        return;
    leaf<<<1, 4096>>>(results, 1);
    results[1] = cudaGetLastError();
    const char *name = cudaGetErrorName(static_cast<cudaError_t>(results[1]));
    results[2] = name ? name[0] : -1;
}

int main() {
    require_runtime(getenv("EXPECT_RUNTIME"));
    int *results = nullptr;
    MUST(cudaMallocManaged(&results, 3 * sizeof(int)));
    results[0] = 0;
    branch<<<1, 4>>>(results);
    MUST(cudaDeviceSynchronize());
    printf("total %d; an oversized launch gave %d, named from %d\n", results[0], results[1],
           results[2]);
    MUST(results[0] != 16 * (1 + 2 + 3) || results[1] == 0);
}
