// Runs one kernel, which -DKERNEL chooses, and prints what lean mode did about its stack. The
// argument is "launch", "capture", "reset" or "own_limit".
#include "program.h"

#include <cassert>
#include <string>

#define PLAIN 0
#define RECURSIVE 1
#define INDIRECT 2
#define MALLOC 3
#define PRINTF 4
#define NESTED 5

#if KERNEL == RECURSIVE || KERNEL == INDIRECT
// NOLINTNEXTLINE(misc-no-recursion)
__device__ long fibonacci(long n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
#endif
#if KERNEL == INDIRECT
__device__ long (*chosen)(long) = fibonacci;
#elif KERNEL == NESTED
__global__ void store(long *answer) {
    *answer = 55;
}
#endif

// Each answers 55 for 10.
__global__ void kernel_under_test(long *answer, long n) {
#if KERNEL == RECURSIVE
    *answer = fibonacci(n);
#elif KERNEL == INDIRECT
    *answer = chosen(n);
#elif KERNEL == MALLOC
    long *block = static_cast<long *>(malloc(sizeof n));
    *answer = block ? 55 : 0;
    free(block);
#elif KERNEL == PRINTF
    *answer = printf("%.0s", "") >= 0 ? 55 : 0;
#elif KERNEL == NESTED
    store<<<1, 1>>>(answer);
#else
    assert(n == 10);
    *answer = 550 / n;
#endif
}

static unsigned long long counted(const char *name) {
    unsigned long long count = 0;
    MUST(our_counters()(name, &count));
    return count;
}

static void launch_by_graph(long *answer) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t exec = nullptr;
    MUST(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    kernel_under_test<<<1, 1, 0, cudaStreamPerThread>>>(answer, 10);
    MUST(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    MUST(cudaGraphInstantiate(&exec, graph) || cudaGraphLaunch(exec, cudaStreamPerThread));
}

int main(int argc, char **argv) {
    const std::string manner = argc > 1 ? argv[1] : "launch";
    long *on_device = nullptr;
    long answer = 0;
    size_t stack = 0;
    require_runtime(getenv("EXPECT_RUNTIME"));
    MUST(manner == "reset" && (cudaFree(nullptr) || cudaDeviceReset()));
    MUST(manner == "own_limit" && cudaDeviceSetLimit(cudaLimitStackSize, 512));
    MUST(cudaMalloc(&on_device, sizeof answer) || cudaMemset(on_device, 0, sizeof answer));
    if (manner == "capture")
        launch_by_graph(on_device);
    else
        kernel_under_test<<<1, 1>>>(on_device, 10); // launch
    const cudaError_t error = cudaMemcpy(&answer, on_device, sizeof answer, cudaMemcpyDefault);
    cudaDeviceGetLimit(&stack, cudaLimitStackSize);
    const char *queues = getenv("CUDA_DEVICE_MAX_CONNECTIONS");
    printf(R"({"answer": %ld, "error": "%s", "stack": %zu, "queues": "%s", "trimmed": %llu, )"
           R"("restored": %llu})",
           answer, error ? cudaGetErrorString(error) : "", stack, queues ? queues : "",
           counted("lean.trimmed"), counted("lean.restored"));
}
