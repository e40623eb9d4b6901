/* The process or a context ends, or is interrupted, while the ring and the cache hold state. */
#include "check.h"
#include "fake_unit.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    SIZE = 6 * MIB
};

static void *copy_until_refused(void *unused) {
    unsigned char *bytes = pattern(SIZE, 1);
    void *device = device_memory(SIZE);
    cudaError_t error = cudaSuccess;
    for (int up = 0; error == cudaSuccess; up = !up)
        error = cudaMemcpy(up ? device : bytes, up ? bytes : device, SIZE, cudaMemcpyDefault);
    free(bytes);
    EQUAL(error, cudaErrorCudartUnloading);
    return unused;
}

static void exit_among_copies(void) {
    for (int i = 0; i < 3; i++) {
        pthread_t thread;
        OK(pthread_create(&thread, NULL, copy_until_refused, NULL) || pthread_detach(thread));
    }
    while (counter("ring.copies") < 4)
        usleep(100);
}

CASE(exit_during_staged_copies) {
    for (int round = 0; round < 10; round++)
        in_child(exit_among_copies);
}

static void round_trip_on(void *device, unsigned seed) {
    unsigned char *sent = pattern(SIZE, seed);
    unsigned char *received = pattern(SIZE, seed + 1);
    const unsigned long long before = counter("ring.copies");
    OK(cudaMemcpy(device, sent, SIZE, cudaMemcpyHostToDevice));
    OK(cudaMemcpyAsync(received, device, SIZE, cudaMemcpyDeviceToHost, NULL));
    OK(memcmp(sent, received, SIZE));
    EQUAL(counter("ring.copies"), before + 2);
    free(sent);
    free(received);
}

static atomic_int signals;

static void count_signal(int number) {
    (void)number;
    signals++;
}

CASE(signals_during_staged_copies) {
    const struct itimerval often = {{0, 200}, {0, 200}};
    OK(sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_signal}, NULL));
    OK(setitimer(ITIMER_REAL, &often, NULL));
    void *device = device_memory(SIZE);
    for (unsigned round = 0; round < 10 || signals < 200; round++)
        round_trip_on(device, round);
}

static void fill_ring_and_cache(unsigned seed) {
    const unsigned long long hits = counter("cache.hits");
    /* A block of the context that has gone would be refused by the copy, or count as a hit. */
    void *device = device_memory(SIZE);
    EQUAL(counter("cache.hits"), hits);
    round_trip_on(device, seed);
    OK(cudaFree(device));
    OK(cudaFree(device_memory(SIZE)));
    EQUAL(counter("cache.hits"), hits + 1);
}

CASE(contexts_end_under_the_ring_and_the_cache) {
    OK(setenv("CUDART_LITE_MALLOC_CACHE", "64M", 1));
    for (unsigned round = 0; round < 4; round++) {
        CUcontext own = NULL;
        fill_ring_and_cache(round);
        OK(cudaDeviceReset());
        fill_ring_and_cache(round + 10);
        OK(cuDevicePrimaryCtxReset(0));
        OK(cuCtxCreate(&own, NULL, 0, 0));
        fill_ring_and_cache(round + 20);
        OK(cuCtxDestroy(own));
    }
    EQUAL(sim_live_allocations(), 0);
}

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

CASE(many_threads_mix_registration_launches_and_copies) {
    pthread_t threads[THREADS];
    set_number("SIM_DEVICES", 2);
    OK(setenv("CUDART_LITE_MALLOC_CACHE", "64M", 1));
    for (size_t i = 0; i < THREADS; i++)
        OK(pthread_create(&threads[i], NULL, mix_work, (void *)i));
    for (size_t i = 0; i < THREADS; i++)
        OK(pthread_join(threads[i], NULL));
    TRUE(counter("ring.copies") > 0 && counter("small.downloads") > 0 && counter("cache.hits") > 0);
    EQUAL(sim_live_libraries(), 0);
}
