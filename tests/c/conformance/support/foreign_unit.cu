#include "kernels.h"

__device__ int foreign_variable;

__global__ void foreign() {}

const void *const foreign_kernel = reinterpret_cast<const void *>(foreign);
const void *const foreign_symbol = &foreign_variable;

void launch_foreign() {
    foreign<<<1, 1>>>();
}
