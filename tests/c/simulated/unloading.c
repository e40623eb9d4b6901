/* Opens the library by hand, closes it with the ring's workers alive, and carries on. */
#include "cudart_lite.h"

#include <dlfcn.h>
#include <stdlib.h>

#define CALL(function, ...) ((__typeof__(&(function)))dlsym(library, #function))(__VA_ARGS__)

int main(int argc, char **argv) {
    static char host[8 << 20];
    if (argc != 2 || setenv("CUDART_LITE_COPY_THREADS", "3", 1) != 0)
        return EXIT_FAILURE;
    for (unsigned long long round = 1; round <= 3; round++) {
        void *library = dlopen(argv[1], RTLD_NOW);
        void *device = NULL;
        unsigned long long copies = 0;
        if (!library || CALL(cudaMalloc, &device, sizeof host) != cudaSuccess ||
            CALL(cudaMemcpy, device, host, sizeof host, cudaMemcpyDefault) != cudaSuccess ||
            CALL(cudartLiteGetCounter, "ring.copies", &copies) != cudaSuccess || copies != round ||
            dlclose(library) != 0)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
