// Managed variables, the first of them read before any call to the runtime.
#include "program.h"

__managed__ int seed = 11;
__managed__ int squares[64];

__global__ void square() {
    squares[threadIdx.x] = seed * static_cast<int>(threadIdx.x * threadIdx.x);
}

int main() {
    printf("initial seed %d\n", seed);
    require_runtime(getenv("EXPECT_RUNTIME"));
    seed += 2;
    square<<<1, 64>>>();
    MUST(cudaDeviceSynchronize());
    int last = 0;
    MUST(cudaMemcpyFromSymbol(&last, squares, sizeof last, 63 * sizeof(int)));
    printf("%d %d\n", squares[2], last);
    MUST(squares[2] != 13 * 4 || last != 13 * 63 * 63);
}
