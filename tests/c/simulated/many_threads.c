/* Every shared mechanism at once, chiefly for ThreadSanitizer. */
#include "check.h"
#include "fake_unit.h"

#include <pthread.h>

enum {
    THREADS = 64
};

static void *mix_work(void *number) {
    const unsigned seed = (unsigned)(size_t)number;
    const int image = (int)seed;
    Wrapper wrapper = {0x466243b1, 1, &image, NULL};
    char stub = 0;
    OK(cudaSetDevice((int)seed % 2));
    for (unsigned round = 0; round < 20; round++) {
        const size_t size = round == seed % 20 ? 4 * MIB : 1000 + seed;
        unsigned char *sent = pattern(size, seed + round);
        unsigned char *received = pattern(size, 0);
        void **fatbin = register_kernel(&wrapper, &stub, "kernel");
        void *device = device_memory(size);
        OK(cudaMemcpyAsync(device, sent, size, cudaMemcpyHostToDevice, cudaStreamPerThread));
        OK(launch(&stub));
        EQUAL(sim_last_launch().image, image);
        OK(cudaMemcpyAsync(received, device, size, cudaMemcpyDeviceToHost, cudaStreamPerThread));
        OK(memcmp(sent, received, size));
        OK(cudaFree(device));
        __cudaUnregisterFatBinary(fatbin);
        free(sent);
        free(received);
    }
    return NULL;
}

CASE(registration_launches_and_copies_mix) {
    pthread_t threads[THREADS];
    set_number("SIM_DEVICES", 2);
    OK(setenv("CUDART_LITE_MALLOC_CACHE", "64M", 1));
    for (size_t i = 0; i < THREADS; i++)
        OK(pthread_create(&threads[i], NULL, mix_work, (void *)i));
    for (size_t i = 0; i < THREADS; i++)
        OK(pthread_join(threads[i], NULL));
    TRUE(counter("ring.copies") > 0 && counter("cache.hits") > 0);
    EQUAL(sim_live_libraries(), 0);
}
