// cuBLAS carries its own copy of NVIDIA's runtime, and here works on our streams and memory.
#include "program.h"

#include <cublas_v2.h>
#include <vector>

constexpr int N = 1024;
constexpr size_t BYTES = sizeof(float) * N * N;

__global__ void add_one(float *values) {
    values[blockIdx.x * N + threadIdx.x] += 1;
}

int main() {
    require_runtime(getenv("EXPECT_RUNTIME"));
    std::vector<float> host(BYTES / sizeof(float), 1);
    float *input = nullptr;
    float *product = nullptr;
    cudaStream_t stream = nullptr;
    cublasHandle_t handle = nullptr;
    MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    MUST(cudaMalloc(&input, BYTES));
    MUST(cudaMallocAsync(&product, BYTES, stream));
    MUST(cublasCreate(&handle));
    MUST(cublasSetStream(handle, stream));

    const float one = 1;
    const float zero = 0;
    const auto step = [&] {
        add_one<<<N, N, 0, stream>>>(input);
        MUST(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, input, N, input, N, &zero,
                         product, N));
    };
    const auto check = [&](float expected) {
        MUST(cudaMemcpyAsync(host.data(), product, BYTES, cudaMemcpyDeviceToHost, stream));
        MUST(cudaStreamSynchronize(stream));
        printf("%.1f\n", host.back());
        MUST(host != std::vector<float>(host.size(), expected));
    };
    MUST(cudaMemcpyAsync(input, host.data(), BYTES, cudaMemcpyHostToDevice, stream));
    step();
    check(4 * N);

    cudaGraph_t graph = nullptr;
    cudaGraphExec_t exec = nullptr;
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    step();
    MUST(cudaStreamEndCapture(stream, &graph));
    MUST(cudaGraphInstantiate(&exec, graph));
    MUST(cudaGraphLaunch(exec, stream));
    check(9 * N);
    MUST(cublasDestroy(handle));
}
