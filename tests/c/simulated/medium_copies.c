/* Copies under 4 MiB, which worker threads help with. */
#include "many_cpus.h"
#include "os/clock.h"
#include "round_trip.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <sys/mman.h>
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
    ns_skipped += 60000;
}

static void copy_both_ways(void *host, void *device) {
    sim_intercept("cuMemcpyHtoD", 0, take_the_drivers_time);
    sim_intercept("cuMemcpyDtoH", 0, take_the_drivers_time);
    OK(cudaMemcpy(device, host, MIB / 2, cudaMemcpyHostToDevice));
    OK(cudaMemcpy(host, device, MIB / 2, cudaMemcpyDeviceToHost));
}

int sem_post(sem_t *semaphore) {
    wake_calls++;
    return NEXT(sem_post)(semaphore);
}

CASE(by_default_only_a_run_of_short_copies_wakes_the_workers) {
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

static unsigned char *destination;
static size_t pages_present;

static void count_present_pages(void) {
    unsigned char present[MIB / 4096];
    OK(mincore(destination, MIB, present));
    pages_present = 0;
    for (size_t page = 0; page < MIB / (size_t)getpagesize(); page++)
        pages_present += present[page] & 1;
    ns_skipped += 500000; /* what the faults take, on either route */
}

/* Returns how many pages the driver found present. The first and last are only partly written. */
static size_t download_to_new_pages(void *device) {
    destination = mmap(NULL, MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sim_intercept("cuMemcpyDtoH", 0, count_present_pages);
    OK(madvise(destination, MIB, MADV_NOHUGEPAGE));
    OK(cudaMemcpy(destination + 1, device, MIB - 2, cudaMemcpyDeviceToHost));
    TRUE(destination[0] == 0 && destination[1] == 7 && destination[MIB - 2] == 7 &&
         destination[MIB - 1] == 0);
    return pages_present;
}

static void *start_with_one_cpu(void) {
    enum {
        POPULATE_WRITE = 23
    };
    void *page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    unsigned char present = 0;
    if (madvise(page, 1, POPULATE_WRITE) != 0 || mincore(page, 1, &present) != 0 || !(present & 1))
        exit(SKIPPED);
    use_the_defaults_with_cpus(1);
    ns_skipped = now_ns();
    void *device = device_memory(MIB);
    OK(cudaMemset(device, 7, MIB));
    return device;
}

CASE(untouched_pages_are_faulted_in_for_the_drivers_download_without_threads) {
    EQUAL(download_to_new_pages(start_with_one_cpu()), MIB / getpagesize() - 2);
    EQUAL(counter("download.prefaulted"), 1);
    EQUAL(inspect_threads("cudart-").count, 0);
}

CASE(untouched_pages_are_soon_noticed_after_many_that_were_not) {
    void *device = start_with_one_cpu();
    unsigned char *touched = pattern(MIB, 1);
    /* The first probe may count the fault that maps its own code. */
    OK(cudaMemcpy(touched, device, MIB, cudaMemcpyDeviceToHost));
    const unsigned long long before = counter("download.prefaulted");
    for (int i = 0; i < 100; i++)
        OK(cudaMemcpy(touched, device, MIB, cudaMemcpyDeviceToHost));
    EQUAL(counter("download.prefaulted"), before);
    for (int i = 0; i < 20; i++)
        download_to_new_pages(device);
    TRUE(counter("download.prefaulted") - before >= 20 - 1);
    free(touched);
}
