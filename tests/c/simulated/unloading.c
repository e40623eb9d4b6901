/* Opens the library by hand, and closes it while the ring's workers and a thread that has used it
   are alive. That thread then ends, and the library is opened again. A second argument says that
   closing really unloads this one, as it does a plug-in that carries the archive. */
#include "cudart_lite.h"
#include "leak_check.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

#define CALL(function, ...) ((__typeof__(&(function)))dlsym(library, #function))(__VA_ARGS__)

static void *library;
static pthread_barrier_t turn;

static void require(int condition) {
    if (!condition)
        exit(EXIT_FAILURE);
}

static void *use_and_outlive(void *unused) {
    static char host[8 << 20];
    void *device = NULL;
    /* A list of devices and a last error are all that a thread can leave behind. */
    require(CALL(cudaSetValidDevices, (int[]){0}, 1) == cudaSuccess);
    require(CALL(cudaSetDevice, -1) == cudaErrorInvalidDevice);
    require(CALL(cudaMalloc, &device, sizeof host) == cudaSuccess);
    require(CALL(cudaMemcpy, device, host, sizeof host, cudaMemcpyDefault) == cudaSuccess);
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    return unused;
}

int main(int argc, char **argv) {
    require(argc >= 2 && setenv("CUDART_LITE_COPY_THREADS", "3", 1) == 0);
    const bool unloads = argc > 2;
    /* Unloading leaves the list of devices allocated, because the same code runs at exit. */
    skips_leak_check = unloads;
    require(pthread_barrier_init(&turn, NULL, 2) == 0);
    for (unsigned long long round = 1; round <= 3; round++) {
        pthread_t user;
        unsigned long long copies = 0;
        library = dlopen(argv[1], RTLD_NOW);
        require(library != NULL);
        require(pthread_create(&user, NULL, use_and_outlive, NULL) == 0);
        pthread_barrier_wait(&turn);
        require(CALL(cudartLiteGetCounter, "ring.copies", &copies) == cudaSuccess);
        require(copies == (unloads ? 1 : round) && dlclose(library) == 0);
        pthread_barrier_wait(&turn);
        require(pthread_join(user, NULL) == 0);
    }
    return EXIT_SUCCESS;
}
