// Host code as people write it for NVIDIA's headers. It prints the same with the shims.
#include <cstdio>
#include <cuda_runtime.h>

// The vector types and the channel descriptions need no driver.
#define LAYOUT(T) printf("%s %zu %zu\n", #T, sizeof(T), alignof(T));
#define FAMILY(T) \
    LAYOUT(T##1)  \
    LAYOUT(T##2)  \
    LAYOUT(T##3) LAYOUT(T##4) CHANNELS(T##1) CHANNELS(T##2) CHANNELS(T##3) CHANNELS(T##4)
#define WIDE(T) FAMILY(T) LAYOUT(T##4_16a) LAYOUT(T##4_32a)
#define CHANNELS(T) print(#T, cudaCreateChannelDesc<T>());

static void print(const char *name, cudaChannelFormatDesc format) {
    printf("%s: %d %d %d %d %d\n", name, format.x, format.y, format.z, format.w, format.f);
}

template <int kind> static void print_kinds() {
    print("kind", cudaCreateChannelDesc<static_cast<cudaChannelFormatKind>(kind)>());
    if constexpr (kind > 0)
        print_kinds<kind - 1>();
}

static __host__ __device__ __forceinline__ float sum(float4 v) {
    return v.x + v.y + v.z + v.w;
}

static void kernel(int * /*out*/, float /*scale*/) {}

// These only have to compile: each picks an overload.
int overloads(cudaStream_t stream, cudaGraph_t graph, cudaMemPool_t pool) {
    int *memory = nullptr;
    size_t size = 0;
    int number = 0;
    cudaEvent_t event = nullptr;
    cudaKernel_t handle = nullptr;
    cudaGraphExec_t exec = nullptr;

    cudaMemcpyAttributes how = {};
    const cudaLaunchConfig_t config = {};
    const cudaMemcpyKind kind = cudaMemcpyDefault;
    const cudaError_t results[] = {
        cudaMalloc(&memory, 4),
        cudaMallocHost(&memory, 4),
        cudaMallocHost(reinterpret_cast<void **>(&memory), 4, 1),
        cudaHostAlloc(&memory, 4, 0),
        cudaHostGetDevicePointer(&memory, memory, 0),
        cudaMallocManaged(&memory, 4),
        cudaMallocPitch(&memory, &size, 4, 4),
        cudaMallocAsync(&memory, 4, stream),
        cudaMallocAsync(&memory, 4, pool, stream),
        cudaMallocFromPoolAsync(&memory, 4, pool, stream),
        cudaStreamAttachMemAsync(stream, memory),
        cudaMemPrefetchBatchAsync(&memory, &size, 1, cudaMemLocation{}, 0, stream),
        cudaMemDiscardAndPrefetchBatchAsync(&memory, &size, 1, cudaMemLocation{}, 0, stream),
        cudaMemcpyBatchAsync(&memory, &memory, &size, 1, how, stream),
        cudaMemcpyAsync(memory, memory, 4, &how, stream),
        cudaMemcpyAsync(memory, memory, 4, kind),
        cudaEventCreate(&event, cudaEventDisableTiming),
        cudaGraphInstantiate(&exec, graph),
        cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0),
        cudaLaunchKernel(kernel, 1, 1, nullptr),
        cudaLaunchCooperativeKernel(kernel, 1, 1, nullptr),
        cudaLaunchKernelEx(&config, kernel, memory, 2),
        cudaLaunchKernelEx(&config, handle, memory, 2.0F),
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, kernel, 32, 0),
        cudaOccupancyMaxPotentialBlockSize(&number, &number, handle),
        cudaOccupancyMaxPotentialBlockSizeVariableSMem(&number, &number, handle,
                                                       [](int) { return 0; }),
        cudaOccupancyMaxActiveClusters(&number, kernel, &config),
    };
    return results[0];
}

int main() {
    // clang-format off
    FAMILY(char) FAMILY(uchar) FAMILY(short) FAMILY(ushort) FAMILY(int) FAMILY(uint) FAMILY(float)
    WIDE(long) WIDE(ulong) WIDE(longlong) WIDE(ulonglong) WIDE(double)
    CHANNELS(char) CHANNELS(signed char) CHANNELS(unsigned char) CHANNELS(short) CHANNELS(int)
    CHANNELS(unsigned) CHANNELS(float) CHANNELS(double) CHANNELS(long) CHANNELS(bool)
        // clang-format on
        print_kinds<45>();
    print("half", cudaCreateChannelDescHalf2());
    print("nv12", cudaCreateChannelDescNV12());
    const cudaPitchedPtr rows = make_cudaPitchedPtr(nullptr, 1, 2, 3);
    printf("%g %zu %zu %u\n", sum(make_float4(1, 2, 3, 4)), rows.ysize,
           make_cudaExtent(4, 5, 6).depth, dim3(make_uint3(7, 8, 9)).y);
}
