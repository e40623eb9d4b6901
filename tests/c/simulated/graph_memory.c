/* The device memory that staging takes. These cases also run on a GPU, alone, since they fill it.
 */
#include "round_trip.h"

enum {
    PAGE = 2 * MIB
};

static size_t free_memory(void) {
    size_t available = 0;
    size_t drivers = 0;
    size_t total = 0;
    OK(cudaMemGetInfo(&available, &total) || cuMemGetInfo(&drivers, &total));
    EQUAL(available, drivers);
    return available;
}

static void round_trip_by(void *device, const char *route) {
    const unsigned long long before = counter(route);
    round_trip_on(device, LARGE, (unsigned)before);
    EQUAL(counter(route), before + 2);
}

CASE(staging_takes_a_few_mebibytes_and_free_memory_shows_it) {
    void *device = device_memory(80 * (size_t)MIB);
    OK(cudaStreamSynchronize(cudaStreamPerThread));
    const size_t before = free_memory();
    for (size_t size = 4; size <= 80; size += size / 2)
        round_trip_on(device, size * MIB, 1);
    round_trip_by(device, "ring.copies");
    /* Each address needs a graph of its own. */
    unsigned char *host = pattern(5 * MIB, 1);
    for (size_t i = 0; i < 32; i++)
        OK(cudaMemcpy2D((char *)device + i * 512, MIB + 512, host, MIB, MIB, 5, cudaMemcpyDefault));
    free(host);
    TRUE(before > free_memory() && before - free_memory() <= 2 * (size_t)PAGE);
}

CASE(nothing_is_staged_on_a_nearly_full_device) {
    void *device = device_memory(LARGE);
    OK(cudaStreamSynchronize(cudaStreamPerThread));
    void *rest = device_memory((free_memory() - 48 * (size_t)MIB) / PAGE * PAGE);
    const size_t before = free_memory();
    round_trip_by(device, "bypass.unavailable");
    EQUAL(free_memory(), before);
    OK(cudaFree(rest));
    round_trip_by(device, "ring.copies");
}
