// Part of each consumer. It builds against NVIDIA's runtime unedited, and says which one it got.
#include <cstdio>
#include <cstring>

extern "C" __attribute__((weak)) int cudartLiteGetCounter(const char *, unsigned long long *);

__global__ void touch() {}

// The counter shows that these very calls reached cudart-lite.
extern "C" int answer() {
    const char sent[] = "cudart-lite";
    char received[sizeof sent] = "";
    void *device = nullptr;
    unsigned long long copies = 0;
    touch<<<1, 1>>>();
    bool failed = cudaGetLastError() || cudaMalloc(&device, sizeof sent) ||
                  cudaMemcpy(device, sent, sizeof sent, cudaMemcpyHostToDevice);
    // The last of these is the first to be staged.
    for (int download = 0; download < 256; download++)
        failed = failed || cudaMemcpy(received, device, sizeof sent, cudaMemcpyDeviceToHost);
    if (cudartLiteGetCounter)
        cudartLiteGetCounter("small.downloads", &copies);
    puts(!failed && copies == 1 ? received : "another runtime");
    return fflush(stdout);
}
