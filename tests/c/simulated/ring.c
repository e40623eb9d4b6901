/* The ring when it is contended, or the driver fails under it. */
#include "round_trip.h"

#include <pthread.h>

#include <sys/mman.h>
#include <unistd.h>

CASE(the_ring_starts_at_four_mebibytes) {
    round_trip(4 * MIB - 1, 1);
    EQUAL(counter("ring.copies"), 0);
    EQUAL(sim_calls("cuMemHostRegister"), 0);
    round_trip(4 * MIB, 2);
    round_trip(70 * MIB + 1, 3);
    EQUAL(counter("ring.copies"), 4);
    EQUAL(counter("ring.bytes"), 2 * (74 * MIB + 1));
    EQUAL(sim_calls("cuMemHostRegister"), 1);
    EQUAL(sim_live_events(), 0);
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
        const struct cudaPitchedPtr on_device = {device, width + random_up_to(9), 0,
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

static void find_it_busy(void) {
    ROUND_TRIP_BY("bypass.busy");
}

static void find_it_busy_in_a_thread(void) {
    in_thread(find_it_busy);
}

/* A download fills all 16 slots before it first asks after a chunk. */
CASE(a_stuck_copy_is_not_waited_for) {
    sim_intercept("cuMemcpyDtoHAsync", 15, find_it_busy_in_a_thread);
    round_trip(48 * MIB, 1);
    EQUAL(counter("bypass.busy"), 2);
    EQUAL(counter("ring.copies"), 2);
}

static void share_it(void) {
    ROUND_TRIP_BY("ring.copies");
}

static void share_it_in_a_thread(void) {
    in_thread(share_it);
}

CASE(slots_that_one_copy_leaves_serve_another) {
    sim_intercept("cuMemcpyHtoDAsync", 1, share_it_in_a_thread);
    round_trip(4 * MIB, 1);
    EQUAL(counter("ring.copies"), 4);
}

static void *copy_behind_the_gate(void *unused) {
    close_gate(cudaStreamPerThread);
    round_trip(LARGE, 1);
    return unused;
}

static pthread_t start_blocked_copy(void) {
    pthread_t thread;
    OK(pthread_create(&thread, NULL, copy_behind_the_gate, NULL));
    while (sim_calls("cuEventQuery") == 0)
        usleep(1000);
    return thread;
}

CASE(a_blocked_stream_does_not_hold_the_ring) {
    const pthread_t blocked = start_blocked_copy();
    ROUND_TRIP_BY("ring.copies");
    open_gate();
    OK(pthread_join(blocked, NULL));
    EQUAL(counter("ring.copies"), 4);
}

CASE(a_blocked_copy_sleeps_if_the_program_asked_for_that) {
    OK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    const pthread_t blocked = start_blocked_copy();
    usleep(100000);
    const unsigned polls = sim_calls("cuEventQuery");
    usleep(20000);
    /* Spinning would poll hundreds of thousands of times. */
    TRUE(sim_calls("cuEventQuery") - polls < 5000);
    open_gate();
    OK(pthread_join(blocked, NULL));
    EQUAL(counter("ring.copies"), 2);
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
    EQUAL(sim_calls("cuMemHostRegister"), 1);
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

static void expect_nothing_left_behind(CUcontext context) {
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    OK(cudaThreadExchangeStreamCaptureMode(&mode));
    EQUAL(mode, cudaStreamCaptureModeGlobal);
    EQUAL(sim_live_events(), 0);
    OK(cuCtxPopCurrent(NULL));
    TRUE(!current_context());
    OK(cuCtxPushCurrent(context));
}

CASE(a_failure_before_the_first_byte_goes_to_the_driver) {
    const struct {
        const char *function;
        unsigned spared;
    } failures[] = {{"cuMemHostRegister", 0}, {"cuThreadExchangeStreamCaptureMode", 0},
                    {"cuStreamGetCtx", 0},    {"cuCtxPushCurrent", 0},
                    {"cuEventCreate", 0},     {"cuEventCreate", 5},
                    {"cuEventRecord", 0},     {"cuEventQuery", 0}};
    for (size_t i = 0; i < sizeof failures / sizeof *failures; i++) {
        sim_fail(failures[i].function, failures[i].spared, CUDA_ERROR_OUT_OF_MEMORY);
        round_trip(LARGE, (unsigned)i);
        EQUAL(counter("bypass.unavailable"), i + 1);
        EQUAL(counter("ring.copies"), i + 1);
        OK(cudaGetLastError());
        expect_nothing_left_behind(current_context());
    }
}

CASE(a_failure_midway_is_reported_and_nothing_runs_on) {
    const char *functions[] = {"cuMemcpyHtoDAsync", "cuMemcpyDtoHAsync", "cuEventRecord"};
    void *device = device_memory(LARGE);
    for (int i = 0; i < 3; i++) {
        char *host = mmap(NULL, LARGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        const unsigned long long copies = counter("ring.copies");
        sim_fail(functions[i], 4, CUDA_ERROR_ECC_UNCORRECTABLE);
        EQUAL(cudaMemcpy(i ? host : device, i ? device : host, LARGE, cudaMemcpyDefault),
              cudaErrorECCUncorrectable);
        OK(munmap(host, LARGE)); /* a worker that still had a piece would now fault */
        EQUAL(sim_queued_work(), 0);
        EQUAL(counter("ring.copies"), copies + 1);
        expect_nothing_left_behind(current_context());
        ROUND_TRIP_BY("ring.copies");
    }
}
