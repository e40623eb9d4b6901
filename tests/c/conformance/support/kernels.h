// The device code of the conformance program, reachable from plain C++.
#pragma once

#include <cuda_runtime_api.h>

constexpr int TABLE_LENGTH = 16;
constexpr size_t LARGE_SYMBOL_BYTES = 8 << 20;

extern const void *const empty_kernel;        // ()
extern const void *const store_kernel;        // (int *out, int value)
extern const void *const count_kernel;        // (int *out): *out = ++counter + table[1]
extern const void *const shared_size_kernel;  // (unsigned *out): its dynamic shared bytes
extern const void *const cluster_size_kernel; // (unsigned *out): blocks in its cluster
extern const void *const bounded_kernel;      // (): at most 64 threads a block
extern const void *const fault_kernel;        // (): an illegal address
extern const void *const say_kernel;          // prints a line
extern const void *const spin_kernel;         // (volatile int *flag): until *flag is set

extern const void *const sample_kernel; // (float4 *out, cudaTextureObject_t, float x, float y)
extern const void *const paint_kernel;  // (cudaSurfaceObject_t, int x, int y, unsigned value)
// (cudaGraphConditionalHandle, int *left): sets the condition to --*left
extern const void *const count_down_kernel;

extern const void *const counter_symbol; // __device__ int, initially 7
extern const void *const table_symbol;   // __constant__ int[TABLE_LENGTH], initially 0, 100
extern const void *const large_symbol;   // __device__ char[LARGE_SYMBOL_BYTES]

// Launches store_kernel with <<<>>>.
void launch_store(dim3 grid, dim3 block, size_t shared, cudaStream_t stream, int *out, int value);
// A <<<>>> launch whose argument is computed by another: stores 1 in out[0] and 2 in out[1].
void launch_nested(int *out);

// Both units instantiate one template kernel, which stores the number of the unit it came from.
const void *twice_registered_kernel();
void launch_from_second_unit(int *out);
// From a unit built for an architecture that cannot run the others.
extern const void *const foreign_kernel;
extern const void *const foreign_symbol;
void launch_foreign();

// For loading as a library: add(int *out) stores plain + shared.
constexpr char LIBRARY_PTX[] = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .global .s32 plain = 5;
.visible .global .attribute(.managed) .s32 shared = 30;
.visible .entry add(.param .u64 out) {
    .reg .s32 a, b;
    .reg .u64 address;
    ld.param.u64 address, [out];
    ld.global.s32 a, [plain];
    ld.global.s32 b, [shared];
    add.s32 a, a, b;
    st.s32 [address], a;
    ret;
})";

// What nvcc's host code calls; its headers declare these for device compilations alone.
#ifndef __CUDACC__
extern "C" {
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream);
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, void *stream);
cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *stub);
}
#endif
