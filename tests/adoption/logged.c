/* Makes calls for the log to describe, and exits with 0 if they came out as they should. */
#include "program.h"

#include <errno.h>
#include <runtime/api/kernel/nvcc_hooks.h>
#include <sys/wait.h>
#include <unistd.h>

void allocate_too_much(void) {
    void *memory = NULL;
    errno = ENOTTY;
    cudaMalloc(&memory, (size_t)1 << 50);
    MUST(errno != ENOTTY);
}

static void launch_badly(void) {
    static const int image = 1;
    static struct {
        int magic, version;
        const int *image;
    } wrapper = {0x466243b1, 1, &image};
    static char stub;
    void **fatbin = __cudaRegisterFatBinary(&wrapper);
    __cudaRegisterFunction(fatbin, &stub, "fill", "fill", -1, NULL, NULL, NULL, NULL, NULL);
    __cudaRegisterFatBinaryEnd(fatbin);
    cudaLaunchKernel(&stub, (dim3){1, 2, 3}, (dim3){4096, 1, 1}, NULL, 16, NULL);
}

int main(void) {
    static char bytes[5 << 20];
    void *device = NULL;
    void *pinned = NULL;
    require_runtime("lite");
    cudaMalloc(&device, sizeof bytes);
    MUST(chdir("/"));
    cudaMallocHost(&pinned, sizeof bytes);
    cudaMemcpy(device, bytes, sizeof bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(device, pinned, sizeof bytes, cudaMemcpyHostToDevice);
    allocate_too_much();
    cudaSetDevice(-3);
    cudaMemset3D((struct cudaPitchedPtr){NULL, 1, 2, 3}, 4, (struct cudaExtent){5, 6, 7});
    launch_badly();
    cudaGetLastError();
    const pid_t child = fork();
    if (child == 0) {
        cudaFree(device);
        cudaFree(device);
        exit(EXIT_SUCCESS);
    }
    return waitpid(child, NULL, 0) != child;
}
