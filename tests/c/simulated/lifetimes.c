/* The process or a context ends, or is interrupted, while the ring and the cache hold state.
   These cases also run on a GPU, so they look up the simulated driver's controls by name. */
#include "round_trip.h"
#include "which_runtime.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    SIZE = 6 * MIB
};

static void staged_round_trip(void) {
    static atomic_uint seed;
    const unsigned long long before = counter("ring.copies");
    void *device = device_memory(SIZE);
    round_trip_on(device, SIZE, seed++);
    EQUAL(counter("ring.copies"), before + 2);
    OK(cudaFree(device));
}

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

static void start_copying(void) {
    for (int i = 0; i < 3; i++) {
        pthread_t thread;
        OK(pthread_create(&thread, NULL, copy_until_refused, NULL) || pthread_detach(thread));
    }
    while (counter("ring.copies") < 4)
        usleep(100);
}

CASE(exit_during_staged_copies) {
    for (int round = 0; round < 10; round++)
        in_child(start_copying);
}

static bool on_real_driver;

static void find_no_runtime(void) {
    unsigned char *bytes = pattern(SIZE, 1);
    EQUAL(cudaMemcpy(bytes, bytes, SIZE, cudaMemcpyDefault), cudaErrorInitializationError);
    EQUAL(cudaFree(bytes), cudaErrorInitializationError);
    free(bytes);
    /* The real driver's exit handler crashes here, under NVIDIA's runtime too. */
    if (on_real_driver)
        _exit(EXIT_SUCCESS);
}

static atomic_bool forking = true;

static void *copy_while_forking(void *unused) {
    while (forking)
        staged_round_trip();
    return unused;
}

CASE(forks_during_staged_copies) {
    pthread_t copier;
    on_real_driver = !simulator_control("sim_calls");
    OK(setenv("CUDART_LITE_MALLOC_CACHE", "64M", 1));
    staged_round_trip();
    OK(pthread_create(&copier, NULL, copy_while_forking, NULL));
    for (int child = 0; child < 20 || counter("ring.copies") < 20; child++)
        in_child(find_no_runtime);
    forking = false;
    OK(pthread_join(copier, NULL));
    TRUE(counter("cache.hits") > 0);
}

static atomic_int signals;

static void count_signal(int number) {
    (void)number;
    signals++;
}

CASE(signals_during_staged_copies) {
    const struct itimerval often = {{0, 200}, {0, 200}};
    OK(cudaFree(NULL));
    OK(sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_signal}, NULL));
    OK(setitimer(ITIMER_REAL, &often, NULL));
    for (unsigned round = 0; round < 10 || signals < 200; round++)
        staged_round_trip();
}

static void fill_ring_and_cache(void) {
    const unsigned long long hits = counter("cache.hits");
    /* A block of the context that has gone would be refused by the copy, or count as a hit. */
    staged_round_trip();
    EQUAL(counter("cache.hits"), hits);
    staged_round_trip();
    EQUAL(counter("cache.hits"), hits + 1);
}

CASE(contexts_end_under_the_ring_and_the_cache) {
    OK(setenv("CUDART_LITE_MALLOC_CACHE", "64M", 1));
    for (unsigned round = 0; round < 4; round++) {
        CUcontext own = NULL;
        fill_ring_and_cache();
        OK(cudaDeviceReset());
        fill_ring_and_cache();
        OK(cuDevicePrimaryCtxReset(0));
        OK(cuCtxCreate(&own, NULL, 0, 0));
        fill_ring_and_cache();
        OK(cuCtxDestroy(own));
    }
    unsigned (*live_allocations)(void) = simulator_control("sim_live_allocations");
    if (live_allocations)
        EQUAL(live_allocations(), 0);
}
