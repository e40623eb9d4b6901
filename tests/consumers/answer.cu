// Part of each consumer. It builds against NVIDIA's runtime unedited, and says which one it got.
#include <cstdio>
#include <cstring>

extern "C" __attribute__((weak)) int cudartLiteGetCounter(const char *, unsigned long long *);

__global__ void touch() {}

static unsigned long long counter(const char *name) {
    unsigned long long value = 0;
    if (cudartLiteGetCounter)
        cudartLiteGetCounter(name, &value);
    return value;
}

// The counters show that these very calls reached cudart-lite, which counts every large copy.
extern "C" int answer() {
    const char sent[] = "cudart-lite";
    static char received[4 << 20];
    void *device = nullptr;
    touch<<<1, 1>>>();
    const bool failed = cudaGetLastError() || cudaMalloc(&device, sizeof received) ||
                        cudaMemcpy(device, sent, sizeof sent, cudaMemcpyHostToDevice) ||
                        cudaMemcpy(received, device, sizeof received, cudaMemcpyDeviceToHost);
    const bool counted =
        counter("bypass.early") + counter("bypass.crowded") + counter("bypass.disabled") == 1;
    puts(!failed && counted ? received : "another runtime");
    return fflush(stdout);
}
