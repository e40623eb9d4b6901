/* Copies under 4 MiB, which worker threads help with. */
#include "many_cpus.h"
#include "os/clock.h"
#include "round_trip.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

enum {
    CPUS = 5
};

static atomic_llong ns_skipped;
static _Thread_local int wake_calls;

/* Once time has been skipped, it runs a thousand times too slowly, so that copies follow each other
   closely on any machine. */
int clock_gettime(clockid_t clock, struct timespec *time) {
    const int result = NEXT(clock_gettime)(clock, time);
    const long long ns = time->tv_sec * 1000000LL + time->tv_nsec / 1000 + ns_skipped;
    if (ns_skipped && clock == CLOCK_MONOTONIC)
        *time = (struct timespec){ns / NS_PER_SECOND, ns % NS_PER_SECOND};
    return result;
}

static void take_the_drivers_time(void) {
    ns_skipped += 200000;
}

static void copy_both_ways(void *host, void *device) {
    sim_intercept("cuMemcpyHtoD", 0, take_the_drivers_time);
    sim_intercept("cuMemcpyDtoH", 0, take_the_drivers_time);
    OK(cudaMemcpy(device, host, MIB, cudaMemcpyHostToDevice));
    OK(cudaMemcpy(host, device, MIB, cudaMemcpyDeviceToHost));
}

int sem_post(sem_t *semaphore) {
    wake_calls++;
    return NEXT(sem_post)(semaphore);
}

CASE(by_default_only_a_run_wakes_the_workers) {
    unsigned char *host = pattern(MIB, 1);
    use_the_defaults_with_cpus(CPUS);
    copy_until_staged(64 * (size_t)MIB);
    void *device = device_memory(MIB);
    await_sleeping_workers(CPUS - 1);
    wake_calls = 0;
    ns_skipped = now_ns();
    for (int i = 0; i < 20; i++) {
        ns_skipped += NS_PER_SECOND;
        copy_both_ways(host, device);
    }
    EQUAL(wake_calls, 0);
    EQUAL(counter("medium.copies"), 0);
    /* The case's time limit fails it if no copy of the run is staged. */
    while (counter("medium.copies") < 4)
        copy_both_ways(host, device);
    unsigned char *expected = pattern(MIB, 1);
    OK(memcmp(host, expected, MIB));
    free(expected);
    ns_skipped += NS_PER_SECOND;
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
    EQUAL(counter("medium.copies"), 1);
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
