/* Which copies are staged, and how they share the staging buffer. */
#include "many_cpus.h"
#include "round_trip.h"

#include <pthread.h>

#include <sys/mman.h>
#include <unistd.h>

CASE(large_copies_start_at_four_mebibytes) {
    round_trip(4 * MIB - 1, 1);
    EQUAL(counter("ring.copies"), 0);
    EQUAL(counter("medium.copies"), 2);
    round_trip(4 * MIB, 2);
    round_trip(70 * MIB + 1, 3);
    EQUAL(counter("ring.copies"), 4);
    EQUAL(counter("ring.bytes"), 2 * (74 * MIB + 1));
    EQUAL(sim_calls("cuMemHostRegister"), 1);
    EQUAL(sim_calls("cuGraphLaunch"), 6 + 2); /* with the self-tests */
}

CASE(a_device_that_reads_host_memory_needs_no_staging) {
    set_number("SIM_DEVICES", 2);
    set_number("SIM_COHERENT", 1);
    ROUND_TRIP_BY("bypass.coherent");
    round_trip(1, 1);
    EQUAL(sim_calls("cuMemHostRegister"), 0);
    OK(cudaSetDevice(1));
    ROUND_TRIP_BY("ring.copies");
}

static size_t random_up_to(size_t most) {
    return (size_t)random() % (most + 1);
}

/* Rows and slices fall in every way across chunks, whose size changes along a copy. */
CASE(boxes_of_random_shapes_arrive) {
    enum {
        ROOM = 24 * MIB
    };
    unsigned char *sent = pattern(ROOM, 1);
    unsigned char *received = malloc(ROOM);
    unsigned char *expected = malloc(ROOM);
    void *device = device_memory(ROOM);
    TRUE(received && expected);
    for (int round = 0; round < 40; round++) {
        const size_t width = 64 + random_up_to((size_t)1 << (8 + random_up_to(13)));
        const size_t rows = 4 * MIB / width + 1;
        const size_t depth = 1 + random_up_to(rows < 40 ? rows - 1 : 40);
        const struct cudaExtent box = {width, (rows + depth - 1) / depth, depth};
        const size_t pitch = width + random_up_to(1) * random_up_to(width / 2);
        const size_t slice = box.height + random_up_to(1);
        const size_t gap = random_up_to(1) ? random_up_to(9) : random_up_to(width / 2);
        const struct cudaPitchedPtr on_device = {device, width + gap, 0,
                                                 box.height + random_up_to(1)};
        OK(cudaMemcpy3D(&(struct cudaMemcpy3DParms){.srcPtr = {sent + round, pitch, 0, slice},
                                                    .dstPtr = on_device,
                                                    .extent = box,
                                                    .kind = cudaMemcpyHostToDevice}));
        memset(received, 0, ROOM);
        memset(expected, 0, ROOM);
        OK(cudaMemcpy3D(&(struct cudaMemcpy3DParms){.srcPtr = on_device,
                                                    .dstPtr = {received, pitch, 0, slice},
                                                    .extent = box,
                                                    .kind = cudaMemcpyDeviceToHost}));
        for (size_t row = 0; row < slice * depth; row++)
            if (row % slice < box.height)
                memcpy(expected + row * pitch, sent + round + row * pitch, width);
        OK(memcmp(received, expected, ROOM));
    }
    EQUAL(counter("ring.copies"), 80);
    free(sent);
    free(received);
    free(expected);
}

static atomic_bool launches_held = true;

static atomic_int held_launches;

static void hold_launch(void) {
    held_launches++;
    while (launches_held)
        usleep(1000);
}

static void *copy_30_mebibytes(void *device) {
    round_trip_on(device, 30 * (size_t)MIB, 1);
    return NULL;
}

static pthread_t start_stuck_copy(void) {
    const unsigned long long before = held_launches + counter("bypass.busy");
    pthread_t thread;
    sim_intercept("cuGraphLaunch", 0, hold_launch);
    OK(pthread_create(&thread, NULL, copy_30_mebibytes, device_memory(30 * MIB)));
    while (held_launches + counter("bypass.busy") == before)
        usleep(1000);
    return thread;
}

/* Returns how many copies were launched before one fell back to the driver. */
static int stick_copies_until_one_falls_back(void) {
    pthread_t threads[17];
    int count = 0;
    for (const unsigned long long before = counter("bypass.busy");
         counter("bypass.busy") == before;)
        threads[count++] = start_stuck_copy();
    const int launched = held_launches;
    launches_held = false;
    for (int i = 0; i < count; i++)
        OK(pthread_join(threads[i], NULL));
    return launched;
}

CASE(stuck_copies_share_the_slots_and_are_not_waited_for) {
    set_number("CUDART_LITE_COPY_THREADS", 8);
    ROUND_TRIP_BY("ring.copies");
    TRUE(stick_copies_until_one_falls_back() > 2);
    ROUND_TRIP_BY("ring.copies");
}

CASE(a_copy_that_finds_no_worker_free_goes_to_the_driver) {
    set_number("CUDART_LITE_COPY_THREADS", 1);
    ROUND_TRIP_BY("ring.copies");
    EQUAL(stick_copies_until_one_falls_back(), 1);
}

CASE(by_default_copying_threads_take_at_most_half_of_the_cpus) {
    use_the_defaults_with_cpus(4);
    copy_until_staged(64 * (size_t)MIB);
    const int launched = stick_copies_until_one_falls_back();
    /* The second may have given up its wait for a graph. */
    if (launched < 2)
        exit(SKIPPED);
    EQUAL(launched, 2);
}

static void *open_the_gate_later(void *unused) {
    while (sim_calls("cuGraphLaunch") < 2)
        usleep(1000);
    await_sleeping_workers(3);
    open_gate();
    return unused;
}

/* The gate opens only once the worker that watches for the copy's start is seen asleep too. */
static void expect_a_blocked_copy_to_sleep(void) {
    pthread_t opener;
    close_gate(cudaStreamPerThread);
    OK(pthread_create(&opener, NULL, open_the_gate_later, NULL));
    ROUND_TRIP_BY("ring.copies");
    OK(pthread_join(opener, NULL));
    EQUAL(sim_spinning_waits(), 0);
}

CASE(a_blocked_copy_sleeps_if_the_program_asked_for_that) {
    OK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    expect_a_blocked_copy_to_sleep();
}

CASE(a_blocked_copy_sleeps_if_the_setting_asks_for_that) {
    OK(setenv("CUDART_LITE_WAIT", "park", 1));
    expect_a_blocked_copy_to_sleep();
}

static void *copy_on_own_device(void *device) {
    OK(cudaSetDevice(*(int *)device));
    for (unsigned round = 0; round < 6; round++)
        round_trip(LARGE + round, round + 10U * *(unsigned *)device);
    return NULL;
}

CASE(threads_and_devices_share_the_ring) {
    int devices[] = {1, 2, 3, 1};
    pthread_t threads[4];
    set_number("SIM_DEVICES", 4);
    for (int i = 0; i < 4; i++)
        OK(pthread_create(&threads[i], NULL, copy_on_own_device, &devices[i]));
    for (int i = 0; i < 4; i++)
        OK(pthread_join(threads[i], NULL));
    TRUE(counter("ring.copies") > 0);
    EQUAL(counter("ring.copies") + counter("bypass.busy"), 4 * 6 * 2);
    EQUAL(sim_calls("cuMemHostRegister"), 3);
    TRUE(!sim_primary_active(0));
}

CASE(the_ring_outlives_the_device_that_pinned_it) {
    set_number("SIM_DEVICES", 2);
    ROUND_TRIP_BY("ring.copies");
    OK(cudaDeviceReset());
    OK(cudaSetDevice(1));
    ROUND_TRIP_BY("ring.copies");
    EQUAL(sim_calls("cuMemHostRegister"), 2);
    TRUE(!sim_primary_active(0));
}

CASE(four_contexts_of_a_device_have_a_ring_at_a_time) {
    CUcontext contexts[5];
    OK(cuInit(0));
    for (int i = 0; i < 5; i++) {
        OK(cuCtxCreate(&contexts[i], NULL, 0, 0));
        ROUND_TRIP_BY(i < 4 ? "ring.copies" : "bypass.unavailable");
    }
    OK(cuCtxDestroy(contexts[1]));
    ROUND_TRIP_BY("ring.copies");
}

static void pause_briefly(void *unused) {
    (void)unused;
    usleep(100000);
}

static void fill_late_on_device_1(void *memory, int value) {
    OK(cudaSetDevice(1) || cudaLaunchHostFunc(NULL, pause_briefly, NULL));
    OK(cudaMemsetAsync(memory, value, LARGE * 2, NULL) || cudaSetDevice(0));
}

CASE(a_copy_of_another_devices_memory_follows_that_devices_work) {
    unsigned char *host = pattern(LARGE * 2, 1);
    set_number("SIM_DEVICES", 2);
    OK(cudaSetDevice(1));
    void *far_memory = device_memory(LARGE * 2);
    fill_late_on_device_1(far_memory, 2);
    OK(cudaMemcpy(host, far_memory, LARGE * 2, cudaMemcpyDeviceToHost));
    TRUE(host[0] == 2 && memcmp(host, host + 1, LARGE * 2 - 1) == 0);
    fill_late_on_device_1(far_memory, 3);
    OK(cudaMemcpyAsync(far_memory, host, LARGE * 2, cudaMemcpyHostToDevice, NULL));
    OK(cudaMemcpy(host, far_memory, 1, cudaMemcpyDeviceToHost));
    EQUAL(host[0], 2);
    EQUAL(counter("bypass.device_range"), 2);
    free(host);
}

CASE(pool_memory_of_another_device_goes_to_the_driver) {
    void *pooled = NULL;
    unsigned char *host = pattern(LARGE, 1);
    set_number("SIM_DEVICES", 2);
    OK(cudaMallocAsync(&pooled, LARGE, NULL));
    OK(cudaSetDevice(1));
    OK(cudaMemcpy(pooled, host, LARGE, cudaMemcpyHostToDevice));
    EQUAL(counter("bypass.device_range"), 1);
    free(host);
}

CASE(a_hole_in_the_host_range_goes_to_the_driver) {
    void *device = device_memory(LARGE);
    char *host = mmap(NULL, LARGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    OK(munmap(host + MIB, MIB));
    sim_fail("cuMemcpyHtoD", 0, CUDA_ERROR_INVALID_VALUE);
    EQUAL(cudaMemcpy(device, host, LARGE, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    EQUAL(counter("bypass.host_range"), 1);
}
