/* Copies between three devices in each way that the report follows. */
#include <cuda_runtime_api.h>

#include "which_runtime.h"

#define MUST(call) ((call) == 0 ? (void)0 : (printf("%s failed\n", #call), exit(EXIT_FAILURE)))

static const size_t MIB = 1 << 20;

int main(void) {
    char *memory[3];
    require_runtime("lite");
    for (int device = 2; device >= 0; device--)
        MUST(cudaSetDevice(device) || cudaMalloc((void **)&memory[device], (40 + device) * MIB));
    MUST(cudaMemcpyPeer(memory[1], 1, memory[0], 0, 40 * MIB));
    MUST(cudaMemcpy(memory[2], memory[0], 40 * MIB, cudaMemcpyDeviceToDevice));
    MUST(cudaMemcpy(memory[0] + MIB, memory[0], MIB, cudaMemcpyDefault));

    int offered = 0;
    MUST(cudaDeviceCanAccessPeer(&offered, 0, 1) || (offered && cudaDeviceEnablePeerAccess(1, 0)));
    MUST(cudaMemcpyAsync(memory[1], memory[0], MIB, cudaMemcpyDefault, NULL));
    MUST(cudaMemcpy2D(memory[0], MIB, memory[1], MIB, MIB, 2, cudaMemcpyDeviceToDevice));
    struct cudaMemcpy3DPeerParms box = {.srcPtr = {memory[1], MIB, MIB, 2},
                                        .srcDevice = 1,
                                        .dstPtr = {memory[0], MIB, MIB, 2},
                                        .extent = {MIB, 2, 2}};
    MUST(cudaMemcpy3DPeer(&box) || (offered && cudaDeviceDisablePeerAccess(1)));
    MUST(cudaMemcpyPeerAsync(memory[0], 0, memory[1], 1, 8 * MIB, NULL));

    const struct cudaMemAccessDesc grant = {{.type = cudaMemLocationTypeDevice},
                                            cudaMemAccessFlagsProtReadWrite};
    cudaMemPool_t pool = NULL;
    void *pooled = NULL;
    MUST(cudaDeviceGetDefaultMemPool(&pool, 1) ||
         (offered && cudaMemPoolSetAccess(pool, &grant, 1)));
    MUST(cudaMallocFromPoolAsync(&pooled, 16 * MIB, pool, NULL));
    MUST(cudaMemcpyAsync(pooled, memory[0], 16 * MIB, cudaMemcpyDefault, NULL));
    return cudaFreeAsync(pooled, NULL) || cudaFree(memory[0]) || cudaFree(memory[1]);
}
