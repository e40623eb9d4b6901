// The last error, error names, and what a kernel fault leaves behind.
#include "fixtures.h"
#include "kernels.h"

#include <cstring>

CASE(last_error, PORTABLE) {
    VALUE(cudaSetDevice(-1));
    VALUE(cudaFree(nullptr));
    VALUE(cudaPeekAtLastError());
    VALUE(cudaPeekAtLastError());
    in_thread([] { VALUE(cudaGetLastError()); });
    VALUE(cudaGetLastError());
    VALUE(cudaGetLastError());
    heading("the later failure stays");
    VALUE(cudaSetDevice(-1));
    VALUE(cudaMalloc(nullptr, 1));
    heading("not ready is no failure");
    cudaStream_t stream = new_stream();
    cudaEvent_t start = new_event();
    cudaEvent_t end = new_event();
    float elapsed = 0;
    MUST(cudaEventRecord(start, stream));
    const Gate gate(stream);
    MUST(cudaEventRecord(end, stream));
    VALUE(cudaStreamQuery(stream));
    VALUE(cudaEventQuery(end));
    VALUE(cudaEventElapsedTime(&elapsed, start, end));
    VALUE(cudaGetLastError());
}

CASE(error_names, PORTABLE) {
    const std::string unknown = cudaGetErrorName(static_cast<cudaError_t>(-1));
    heading(unknown);
    heading(cudaGetErrorString(static_cast<cudaError_t>(-1)));
    for (int code = 0; code <= 12345; code++) {
        const auto error = static_cast<cudaError_t>(code);
        if (code == 10 || code == 227 || (code >= 917 && code <= 919))
            continue; // named by later minors
        if (unknown != cudaGetErrorName(error))
            see_value(cudaGetErrorName(error), code);
        if ((unknown == cudaGetErrorName(error)) != (unknown == cudaGetErrorString(error)))
            see_value("has only one of name and text", code);
    }
}

// Programs match on these texts, such as PyTorch on the one for an exhausted device.
CASE(error_texts_from_the_driver, NEEDS_GPU) {
    for (const int code : {0, 1, 2, 100, 101, 209, 400, 700, 701, 710, 719, 900, 901, 999}) {
        const char *text = cudaGetErrorString(static_cast<cudaError_t>(code));
        see_local("checksum of text " + std::to_string(code), checksum(text, strlen(text)));
        VALUE(text[0] != '\0');
    }
}

CASE(kernel_fault, NEEDS_GPU) {
    static std::atomic<int> status{-1};
    static std::atomic<bool> host_function_ran{false};
    void *memory = nullptr;
    int device = -7;
    cudaStream_t stream = new_stream();
    MUST(cudaLaunchKernel(empty_kernel, 1, 1, nullptr, 0, stream));
    cudaFuncAttributes loaded;
    MUST(cudaFuncGetAttributes(&loaded, fault_kernel));
    {
        const Gate gate(stream);
        MUST(cudaLaunchKernel(fault_kernel, 1, 1, nullptr, 0, stream));
        MUST(cudaStreamAddCallback(
            stream, [](cudaStream_t, cudaError_t error, void *) { status = error; }, nullptr, 0));
        MUST(cudaLaunchHostFunc(stream, [](void *) { host_function_ran = true; }, nullptr));
    }
    VALUE(cudaDeviceSynchronize());
    VALUE(cudaGetLastError());
    VALUE(cudaGetLastError());
    VALUE(cudaMalloc(&memory, 16));
    VALUE(cudaGetDevice(&device));
    in_thread([&] {
        VALUE(cudaGetLastError());
        VALUE(cudaMalloc(&memory, 16));
    });
    VALUE(cudaDeviceReset());
    VALUE(cudaGetLastError());
    VALUE(status);
    VALUE(host_function_ran);
    LOCAL(cudaMalloc(&memory, 16));
}
