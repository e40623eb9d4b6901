/* Copies under 4 MiB, which worker threads help with. */
#include "os/cpu_quota.h"
#include "round_trip.h"
#include "worker_threads.h"

#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

enum {
    CPUS = 5
};

static atomic_bool has_many_cpus;
static atomic_long seconds_skipped;
static _Thread_local int wake_calls;

int sched_getaffinity(pid_t thread, size_t size, cpu_set_t *cpus) {
    const int result = NEXT(sched_getaffinity)(thread, size, cpus);
    for (int cpu = 0; has_many_cpus && result == 0 && cpu < (int)size * 8; cpu++)
        cpu < CPUS ? CPU_SET_S(cpu, size, cpus) : CPU_CLR_S(cpu, size, cpus);
    return result;
}

/* Runs a thousand times too slowly, so that copies follow each other closely on any machine. */
int clock_gettime(clockid_t clock, struct timespec *time) {
    const int result = NEXT(clock_gettime)(clock, time);
    if (has_many_cpus && clock == CLOCK_MONOTONIC)
        *time = (struct timespec){time->tv_sec / 1000 + seconds_skipped,
                                  time->tv_sec % 1000 * 1000000 + time->tv_nsec / 1000};
    return result;
}

int sem_post(sem_t *semaphore) {
    wake_calls++;
    return NEXT(sem_post)(semaphore);
}

CASE(by_default_only_a_run_wakes_the_workers) {
    unsigned char *host = pattern(MIB, 1);
    if (find_cpu_quota("").cpus < CPUS)
        exit(SKIPPED);
    OK(unsetenv("CUDART_LITE_COPY_THREADS"));
    has_many_cpus = true;
    round_trip(64 * MIB, 1);
    void *device = device_memory(MIB);
    await_sleeping_workers(CPUS - 1);
    wake_calls = 0;
    for (int i = 0; i < 20; i++) {
        seconds_skipped++;
        OK(cudaMemcpy(device, host, MIB, cudaMemcpyHostToDevice));
        OK(cudaMemcpy(host, device, MIB, cudaMemcpyDeviceToHost));
    }
    EQUAL(wake_calls, 0);
    EQUAL(counter("medium.copies"), 0);
    /* The case's time limit fails it if no copy of the run is staged. */
    for (unsigned seed = 0; counter("medium.copies") < 4; seed++)
        round_trip_on(device, MIB, seed);
    seconds_skipped++;
    await_sleeping_workers(CPUS - 1);
    free(host);
}

CASE(uploads_behind_long_work_return_at_once_and_leave_slots_free) {
    enum {
        UPLOADS = 6
    };
    cudaStream_t stream = NULL;
    char *device = device_memory(UPLOADS * MIB);
    unsigned char *sent = pattern(UPLOADS * MIB, 1);
    unsigned char *host = pattern(UPLOADS * MIB, 1);
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    close_gate(stream);
    for (size_t at = 0; at < 5 * MIB; at += MIB) {
        if (at == 4 * MIB) {
            ROUND_TRIP_BY("ring.copies");
            sim_intercept("cuMemcpyHtoDAsync", 0, open_gate);
        }
        OK(cudaMemcpyAsync(device + at, host + at, MIB, cudaMemcpyHostToDevice, stream));
        memset(host + at, 0, MIB);
    }
    EQUAL(counter("medium.copies"), 4);
    OK(cudaStreamSynchronize(stream));
    OK(cudaMemcpyAsync(device + 5 * MIB, host + 5 * MIB, MIB, cudaMemcpyHostToDevice, stream));
    EQUAL(counter("medium.copies"), 5);
    OK(cudaMemcpyAsync(host, device, UPLOADS * MIB, cudaMemcpyDeviceToHost, stream));
    OK(memcmp(host, sent, UPLOADS * MIB));
    free(host);
    free(sent);
}

/* Downloads move on through the staging buffer, and these go round it several times. */
CASE(downloads_of_mixed_sizes_arrive_wherever_they_are_staged) {
    void *device = device_memory(10 * MIB);
    for (unsigned i = 0; i < 40; i++)
        round_trip_on(device, MIB / 4 + 1 + (size_t)i * i * 104729 % (9 * MIB), i);
    EQUAL(counter("medium.copies") + counter("ring.copies"), 80);
}
