#include "kernels.h"

#include <cstdio>

#define UNIT 1
#include "twice_registered.cuh"

__device__ int counter = 7;
__constant__ int table[TABLE_LENGTH] = {0, 100};
__device__ char large[LARGE_SYMBOL_BYTES];

__global__ void empty() {}

__global__ void store(int *out, int value) {
    *out = value;
}

__global__ void count(int *out) {
    *out = ++counter + table[1];
}

__global__ void shared_size(unsigned *out) {
    unsigned size = 0;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(size));
    *out = size;
}

__global__ void cluster_size(unsigned *out) {
    unsigned size = 1;
#if __CUDA_ARCH__ >= 900
    asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(size));
#endif
    *out = size;
}

__global__ void __launch_bounds__(64) bounded() {}

__global__ void fault() {
    *reinterpret_cast<volatile int *>(8) = 1; // NOLINT(clang-analyzer-core.FixedAddressDereference)
}

__global__ void say() {
    printf("from a kernel\n");
}

__global__ void spin(volatile int *flag) {
    while (*flag == 0) {
    }
}

__global__ void sample(float4 *out, cudaTextureObject_t texture, float x, float y) {
    *out = tex2D<float4>(texture, x, y);
}

__global__ void paint(cudaSurfaceObject_t surface, int x, int y, unsigned value) {
    surf2Dwrite(value, surface, x * static_cast<int>(sizeof value), y);
}

__global__ void count_down(cudaGraphConditionalHandle handle, int *left) {
    cudaGraphSetConditional(handle, --*left);
}

const void *const sample_kernel = reinterpret_cast<const void *>(sample);
const void *const paint_kernel = reinterpret_cast<const void *>(paint);
const void *const count_down_kernel = reinterpret_cast<const void *>(count_down);
const void *const empty_kernel = reinterpret_cast<const void *>(empty);
const void *const store_kernel = reinterpret_cast<const void *>(store);
const void *const count_kernel = reinterpret_cast<const void *>(count);
const void *const shared_size_kernel = reinterpret_cast<const void *>(shared_size);
const void *const cluster_size_kernel = reinterpret_cast<const void *>(cluster_size);
const void *const bounded_kernel = reinterpret_cast<const void *>(bounded);
const void *const fault_kernel = reinterpret_cast<const void *>(fault);
const void *const say_kernel = reinterpret_cast<const void *>(say);
const void *const spin_kernel = reinterpret_cast<const void *>(spin);

const void *const counter_symbol = &counter;
const void *const table_symbol = &table;
const void *const large_symbol = &large;

void launch_store(dim3 grid, dim3 block, size_t shared, cudaStream_t stream, int *out, int value) {
    store<<<grid, block, shared, stream>>>(out, value);
}

static int launch_and_give_two(int *out) {
    store<<<1, 1>>>(out, 1);
    return 2;
}

void launch_nested(int *out) {
    store<<<2, 32>>>(out + 1, launch_and_give_two(out));
}

const void *twice_registered_kernel() {
    return reinterpret_cast<const void *>(store_unit<int>);
}
