/* When staging is set up, who waits for that, and what it keeps. */
#include "many_cpus.h"
#include "os/clock.h"
#include "round_trip.h"

#include <pthread.h>

enum {
    LONG = 200 * MIB /* long enough to repay the set-up by itself */
};

static void *device;
static unsigned char *host;

static void prepare(size_t size) {
    device = device_memory(size);
    host = pattern(size, 1);
}

static void upload(size_t size) {
    OK(cudaMemcpyAsync(device, host, size, cudaMemcpyHostToDevice, cudaStreamPerThread));
}

CASE(by_default_nothing_is_set_up_until_the_traffic_pays) {
    use_the_defaults_with_cpus(32);
    round_trip(16 * MIB, 1);
    EQUAL(counter("bypass.early"), 2);
    EQUAL(inspect_workers().count + sim_calls("cuMemHostRegister"), 0);
    copy_until_staged(16 * (size_t)MIB);
    EQUAL(inspect_workers().count, 12);
}

CASE(a_failed_set_up_is_not_tried_by_every_copy) {
    use_the_defaults_with_cpus(5);
    prepare(LARGE);
    while (counter("bypass.unavailable") < 12) {
        sim_fail("cuMemHostRegister", 0, CUDA_ERROR_OUT_OF_MEMORY);
        upload(LARGE);
    }
    TRUE(sim_calls("cuMemHostRegister") < 6);
    copy_until_staged(LARGE);
}

static cudaStream_t blocked;
static pthread_t reader;

static void *read_behind_the_gate(void *unused) {
    char byte = 0;
    OK(cudaMemcpyAsync(&byte, device_memory(1), 1, cudaMemcpyDeviceToHost, blocked));
    return unused;
}

/* The driver neither pins memory nor builds a graph while a pageable copy waits. */
static void block_the_set_up(void) {
    OK(cudaStreamCreateWithFlags(&blocked, cudaStreamNonBlocking));
    close_gate(blocked);
    OK(pthread_create(&reader, NULL, read_behind_the_gate, NULL));
    while (sim_queued_work() < 2)
        usleep(1000);
}

static void unblock_the_set_up(void) {
    open_gate();
    OK(pthread_join(reader, NULL));
}

static _Thread_local int yields;

/* A copy that waits for the helper begins by yielding. */
int sched_yield(void) {
    yields++;
    return NEXT(sched_yield)();
}

CASE(a_short_copy_does_not_wait_for_the_set_up_that_it_begins) {
    use_the_defaults_with_cpus(5);
    prepare(LARGE);
    block_the_set_up();
    while (inspect_threads("cudart-helper").count == 0)
        upload(LARGE);
    EQUAL(yields + counter("bypass.busy"), 0);
    unblock_the_set_up();
    copy_until_staged(LARGE);
}

static int64_t fallback_ns;

static void note_the_fallback(void) {
    fallback_ns = now_ns();
}

CASE(only_one_copy_waits_for_a_set_up_that_is_blocked) {
    use_the_defaults_with_cpus(5);
    prepare(LONG);
    block_the_set_up();
    const int64_t start = now_ns();
    sim_intercept("cuMemcpyHtoDAsync", 0, note_the_fallback);
    upload(LONG);
    TRUE(fallback_ns - start >= 20000000);
    yields = 0;
    upload(LONG);
    EQUAL(counter("bypass.busy"), 2);
    EQUAL(yields, 0);
    OK(cudaFreeAsync(device, cudaStreamPerThread));
    unblock_the_set_up();
    copy_until_staged(LONG);
}

static void free_the_copys_memory(void) {
    OK(cudaFree(device));
}

/* A debugger would report the failed call as the program's. */
CASE(memory_that_is_freed_during_the_set_up_fails_no_call) {
    use_the_defaults_with_cpus(5);
    prepare(LARGE);
    block_the_set_up();
    while (inspect_threads("cudart-helper").count == 0)
        upload(LARGE);
    /* The first graph is the self-test's. */
    sim_intercept("cuGraphCreate", 1, free_the_copys_memory);
    unblock_the_set_up();
    while (sim_calls("cuGraphCreate") < 3)
        usleep(1000);
    TRUE(sim_calls("cuGraphInstantiateWithFlags") >= 2 && sim_calls("cuGraphDestroy") == 0);
}

CASE(copies_of_any_middling_size_need_no_further_set_up) {
    prepare(61 * (size_t)MIB);
    ROUND_TRIP_BY("ring.copies");
    const unsigned built = sim_calls("cuGraphInstantiateWithFlags");
    block_the_set_up();
    for (size_t size = 4; size <= 60; size += 7)
        round_trip_on(device, size * MIB + size, 1);
    EQUAL(counter("ring.copies"), 2 + 2 * 9);
    EQUAL(sim_calls("cuGraphInstantiateWithFlags"), built);
    unblock_the_set_up();
}

/* Each of these graphs has more chunks than the copy needs. */
CASE(a_copy_makes_do_with_a_longer_graph) {
    const size_t sizes[] = {4 * MIB + 1, 6 * MIB + 5, 8 * MIB, 22 * MIB + MIB / 2 + 1};
    prepare(24 * (size_t)MIB);
    ROUND_TRIP_BY("ring.copies");
    const unsigned built = sim_calls("cuGraphInstantiateWithFlags");
    for (unsigned i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        /* A graph whose update fails is not used again. */
        sim_fail("cuGraphExecMemcpyNodeSetParams", 0, CUDA_ERROR_INVALID_VALUE);
        upload(sizes[i]);
        sim_fail("cuGraphExecMemcpyNodeSetParams", 0, CUDA_ERROR_INVALID_VALUE);
        OK(cudaMemcpy(host, device, sizes[i], cudaMemcpyDeviceToHost));
        round_trip_on(device, sizes[i], i);
    }
    EQUAL(counter("ring.copies"), 2 + 2 * 4);
    EQUAL(sim_calls("cuGraphInstantiateWithFlags"), built);
}

static pthread_t caller;

static void expect_another_thread(void) {
    TRUE(!pthread_equal(pthread_self(), caller));
}

/* What the driver allocates for them would keep the caller's heap from shrinking. */
CASE(graphs_are_built_on_another_thread_and_then_reused) {
    caller = pthread_self();
    sim_intercept("cuMemHostRegister", 0, expect_another_thread);
    sim_intercept("cuGraphInstantiateWithFlags", 0, expect_another_thread);
    round_trip(LARGE, 1);
    round_trip(LARGE + 1000, 2);
    const unsigned updates = sim_calls("cuGraphExecBatchMemOpNodeSetParams");
    round_trip(LARGE + 1000, 3);
    TRUE(updates > 0 && sim_calls("cuGraphExecBatchMemOpNodeSetParams") == updates);
    EQUAL(counter("ring.copies"), 6);
}

CASE(pool_memory_has_graphs_of_its_own) {
    void *pooled = NULL;
    OK(cudaMallocAsync(&pooled, LARGE, cudaStreamPerThread));
    for (unsigned round = 0; round < 2; round++) {
        round_trip_on(pooled, LARGE, round);
        round_trip(LARGE, round);
    }
    EQUAL(counter("ring.copies"), 8);
}

/* A pitched copy needs a graph for each address. */
CASE(a_context_keeps_thirty_graphs_at_most) {
    enum {
        WIDTH = 4096
    };
    prepare(LARGE);
    for (int i = 0; i < 40; i++) {
        OK(cudaMemcpy2D((char *)device + i, 2 * WIDTH, host, WIDTH, WIDTH, 1024,
                        cudaMemcpyDefault));
        TRUE(sim_live_executable_graphs() <= 30);
    }
    EQUAL(counter("ring.copies"), 40);
    ROUND_TRIP_BY("ring.copies");
}

CASE(a_reset_leaves_no_graph_behind) {
    for (int round = 0; round < 3; round++) {
        ROUND_TRIP_BY("ring.copies");
        OK(cudaDeviceReset());
        EQUAL(sim_live_executable_graphs(), 0);
    }
}

/* The driver never frees the graphs of such a context. */
CASE(memory_is_not_lost_without_end_to_each_context_that_ends_unseen) {
    CUcontext own = NULL;
    int contexts = 0;
    OK(cuInit(0));
    for (; counter("bypass.unavailable") == 0; contexts++) {
        TRUE(contexts < 200);
        OK(cuCtxCreate(&own, NULL, 0, 0));
        round_trip(4 * MIB, 1);
        OK(cuCtxDestroy(own));
    }
    TRUE(contexts > 50);
}

static atomic_bool pinning_began, pinning_ended;

static void pin_slowly(void) {
    pinning_began = true;
    usleep(100000);
    pinning_ended = true;
}

static void expect_the_pinning_to_be_over(void) {
    TRUE(pinning_ended);
}

CASE(a_reset_waits_for_a_set_up_in_the_background) {
    use_the_defaults_with_cpus(5);
    prepare(LARGE);
    sim_intercept("cuMemHostRegister", 0, pin_slowly);
    sim_intercept("cuDevicePrimaryCtxReset", 0, expect_the_pinning_to_be_over);
    while (!pinning_began)
        upload(LARGE);
    OK(cudaDeviceReset());
    EQUAL(sim_live_executable_graphs(), 0);
    copy_until_staged(LARGE);
}
