// What a call does when it is the first of its process.
#include "fixtures.h"
#include "kernels.h"

#include <cuda_profiler_api.h>

#define FIRST(...)                           \
    in_child([&] {                           \
        heading(#__VA_ARGS__);               \
        see_value("result", __VA_ARGS__);    \
        VALUE(primary_state());              \
        VALUE(current_context() != nullptr); \
    })

CASE(first_call_queries, PORTABLE) {
    int number = 0;
    unsigned flags = 0;
    cudaDeviceProp properties;
    FIRST(cudaRuntimeGetVersion(&number));
    FIRST(cudaGetErrorName(cudaErrorMemoryAllocation) != nullptr);
    FIRST(cudaGetErrorString(cudaErrorMemoryAllocation) != nullptr);
    FIRST(cudaGetLastError());
    FIRST(cudaDriverGetVersion(&number));
    FIRST(cudaGetDeviceCount(&number));
    FIRST(cudaGetDevice(&number));
    FIRST(cudaGetDeviceProperties(&properties, 0));
    FIRST(cudaGetDeviceFlags(&flags));
}

CASE(first_call_lookups, PORTABLE) {
    int number = 0;
    char bus_id[32];
    cudaMemPool_t pool = nullptr;
    cudaPointerAttributes attributes;
    cudaKernel_t kernel = nullptr;
    FIRST(cudaDeviceGetPCIBusId(bus_id, sizeof bus_id, 0));
    FIRST(cudaDeviceCanAccessPeer(&number, 0, 0));
    FIRST(cudaDeviceGetDefaultMemPool(&pool, 0));
    FIRST(cudaPointerGetAttributes(&attributes, &number));
    FIRST(cudaGetKernel(&kernel, empty_kernel));
    FIRST(cudaDeviceReset());
    FIRST(cudaSetDevice(-1));
}

CASE(first_call_device_choice, PORTABLE) {
    FIRST(cudaInitDevice(0, 0, 0));
    FIRST(cudaInitDevice(0, cudaDeviceScheduleYield, cudaInitDeviceFlagsAreValid));
    FIRST(cudaInitDevice(0, 3, cudaInitDeviceFlagsAreValid));
    FIRST(cudaInitDevice(0, 3, 3));
    FIRST(cudaSetDevice(0));
    FIRST(cudaSetDeviceFlags(0));
    FIRST(cudaFree(nullptr));
    FIRST(cudaFreeHost(nullptr));
}

CASE(first_call_without_work, PORTABLE) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaGraph_t graph = nullptr;
    FIRST(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDefault));
    FIRST(cudaStreamIsCapturing(nullptr, &status));
    FIRST(cudaThreadExchangeStreamCaptureMode(&mode));
    FIRST(cudaGraphCreate(&graph, 0));
    void *memory = nullptr;
    FIRST(cudaMallocAsync(&memory, 16, nullptr));
    FIRST(cudaFreeAsync(nullptr, nullptr));
    FIRST(cudaEventQuery(nullptr));
    FIRST(cudaProfilerStop());
}
