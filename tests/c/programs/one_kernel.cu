// Prints what a kernel stored.
#include "program.h"

static __global__ void store(int *answer) {
    *answer = 42;
}

int main() {
    int *answer = nullptr;
    require_runtime(getenv("EXPECT_RUNTIME"));
    MUST(cudaMallocHost(&answer, sizeof *answer));
    *answer = 0;
    store<<<1, 1>>>(answer);
    MUST(cudaGetLastError());
    MUST(cudaDeviceSynchronize());
    printf("%d\n", *answer);
}
