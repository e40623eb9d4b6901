// Relocatable device code: a kernel here uses a function and variables of linked_part.cu.
#include "program.h"

extern __device__ int offset;
extern __managed__ int calls;
extern __device__ int scaled(int value);
void launch_other_unit(int *out);

__global__ void combine(int *out) {
    *out = scaled(5) + offset;
}

int main() {
    require_runtime(getenv("EXPECT_RUNTIME"));
    calls = 100;
    const int seven = 7;
    int *out = nullptr;
    MUST(cudaMallocManaged(&out, 2 * sizeof(int)));
    MUST(cudaMemcpyToSymbol(offset, &seven, sizeof seven));
    combine<<<1, 1>>>(out);
    launch_other_unit(out + 1);
    MUST(cudaDeviceSynchronize());
    printf("%d %d after %d calls\n", out[0], out[1], calls);
    MUST(out[0] != 57 || out[1] != 70 || calls != 102);
}
