/* The extension is one that only cudart-lite has. */
#include <cuda_runtime_api.h>
#include <cudart_lite.h>
#include <stdio.h>

int main(void) {
    struct cudaDeviceProp properties;
    int version = 0;
    if (cudartLiteExplainStart() || cudaRuntimeGetVersion(&version) || version > CUDART_VERSION ||
        cudaGetDeviceProperties(&properties, 0))
        return 1;
    printf("%d on %s\n", version / 1000, properties.name);
    return 0;
}
