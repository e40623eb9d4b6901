/* Plain C that sees none of NVIDIA's files, linked with -lcudart_lite. */
#include "program.h"

#include <cuda_runtime_compat.h>

int main(void) {
    enum {
        SIZE = 5 << 20
    };
    static unsigned char sent[SIZE];
    static unsigned char received[SIZE];
    void *device = NULL;
    cudaStream_t stream = NULL;
    require_runtime("lite");
    for (size_t i = 0; i < SIZE; i++)
        sent[i] = (unsigned char)(i % 251);
    MUST(cudaStreamCreate(&stream));
    MUST(cudaMalloc(&device, SIZE));
    MUST(cudaMemcpyAsync(device, sent, SIZE, cudaMemcpyHostToDevice, stream));
    MUST(cudaMemcpy(received, device, SIZE, cudaMemcpyDeviceToHost));
    MUST(memcmp(sent, received, SIZE));
    puts(cudaGetErrorName(cudaFree(device)));
    return EXIT_SUCCESS;
}
