/* Copies under 4 MiB, which worker threads help with. */
#include "many_cpus.h"
#include "round_trip.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

enum {
    CPUS = 5
};

static atomic_long seconds_skipped;
static _Thread_local int wake_calls;

/* Runs a thousand times too slowly, so that copies follow each other closely on any machine. */
int clock_gettime(clockid_t clock, struct timespec *time) {
    const int result = NEXT(clock_gettime)(clock, time);
    if (pretended_cpus && clock == CLOCK_MONOTONIC)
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
    use_the_defaults_with_cpus(CPUS);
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

CASE(the_driver_has_uploads_that_need_not_wait_for_earlier_work) {
    const size_t most = 2 * (size_t)MIB;
    void *device = device_memory(most + 1);
    unsigned char *host = pattern(most + 1, 1);
    close_gate(NULL);
    OK(cudaMemcpyAsync(device, host, most, cudaMemcpyHostToDevice, NULL));
    OK(cudaMemcpyAsync(device, host, most, cudaMemcpyDefault, NULL));
    EQUAL(sim_calls("cuMemHostRegister"), 0);
    open_gate();
    OK(cudaMemcpyAsync(device, host, most + 1, cudaMemcpyDefault, NULL));
    OK(cudaMemcpy(device, host, most, cudaMemcpyDefault));
    EQUAL(counter("medium.copies"), 2);
    free(host);
}

CASE(the_driver_has_downloads_under_256_kib) {
    for (unsigned i = 0; i < 300; i++)
        round_trip(MIB / 4 - 1, i);
    EQUAL(sim_calls("cuMemHostRegister"), 0);
    round_trip(MIB / 4, 1);
    EQUAL(counter("small.downloads"), 1);
    EQUAL(counter("medium.copies"), 0);
}

/* Downloads move on through the staging buffer, and these go round it several times. */
CASE(downloads_of_mixed_sizes_arrive_wherever_they_are_staged) {
    void *device = device_memory(10 * MIB);
    unsigned copies = 0;
    for (unsigned i = 0; i < 40; i++) {
        const size_t size = MIB / 4 + 1 + (size_t)i * i * 104729 % (9 * MIB);
        round_trip_on(device, size, i);
        copies += size > 2 * MIB ? 2 : 1;
    }
    EQUAL(counter("medium.copies") + counter("ring.copies"), copies);
}
