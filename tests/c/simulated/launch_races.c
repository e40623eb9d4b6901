/* Other threads' calls that fall between the start of a staged copy and its launch. */
#include "round_trip.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static cudaStream_t stream;
static pthread_t other_thread;
static void (*other_call)(void);
static atomic_bool calling;

static void *make_the_other_call(void *unused) {
    OK(cudaSetDevice(0));
    calling = true;
    other_call();
    return unused;
}

static void start_the_other_call(void) {
    calling = false;
    OK(pthread_create(&other_thread, NULL, make_the_other_call, NULL));
    while (!calling)
        usleep(100);
    usleep(10000);
}

static void destroy_the_stream(void) {
    OK(cudaStreamDestroy(stream));
}

static void begin_a_capture(void) {
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
}

static void begin_a_capture_to_a_graph(void) {
    cudaGraph_t graph = NULL;
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaStreamBeginCaptureToGraph(stream, graph, NULL, NULL, 0, cudaStreamCaptureModeRelaxed));
}

static size_t nodes_captured(void) {
    cudaGraph_t graph = NULL;
    size_t nodes = 0;
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphGetNodes(graph, NULL, &nodes));
    return nodes;
}

static void *device;
static unsigned char *host;

static void prepare(void) {
    OK(cudaStreamCreate(&stream));
    device = device_memory(LARGE);
    host = pattern(LARGE, 1);
}

static void upload(void) {
    OK(cudaMemcpyAsync(device, host, LARGE, cudaMemcpyDefault, stream));
}

static void upload_with_a_call_inside(const char *function, void (*call)(void)) {
    const unsigned long long before = counter("ring.copies");
    other_call = call;
    sim_intercept(function, 0, start_the_other_call);
    upload();
    OK(pthread_join(other_thread, NULL));
    EQUAL(counter("ring.copies"), before + 1);
}

CASE(calls_made_during_the_set_up_come_after_the_copy) {
    prepare();
    upload_with_a_call_inside("cuMemHostRegister", destroy_the_stream);
}

static void make_a_call(void) {
    OK(cudaStreamQuery(cudaStreamPerThread));
}

static void await_a_call_of_another_thread(void) {
    in_thread(make_a_call);
}

CASE(a_set_up_that_waits_for_another_call_holds_it_only_for_a_while) {
    sim_intercept("cuMemHostRegister", 0, await_a_call_of_another_thread);
    ROUND_TRIP_BY("ring.copies");
}

/* The case's time limit fails it if the helper thread never catches up. */
static void expect_staging_to_resume(void) {
    for (const unsigned long long before = counter("ring.copies");
         counter("ring.copies") == before;)
        round_trip(LARGE, 2);
    ROUND_TRIP_BY("ring.copies");
}

static void *download_behind_the_gate(void *unused) {
    char byte = 0;
    OK(cudaMemcpyAsync(&byte, device, 1, cudaMemcpyDeviceToHost, stream));
    return unused;
}

/* The driver neither pins memory nor builds a graph while a pageable copy waits. */
CASE(a_set_up_that_waits_for_another_copy_is_given_up) {
    prepare();
    for (unsigned round = 1; round <= 2; round++) {
        const unsigned long long before = counter("bypass.busy");
        close_gate(stream);
        OK(pthread_create(&other_thread, NULL, download_behind_the_gate, NULL));
        while (sim_queued_work() < 2)
            usleep(1000);
        round_trip(round * (size_t)LARGE, round);
        EQUAL(counter("bypass.busy"), before + 2);
        open_gate();
        OK(pthread_join(other_thread, NULL));
        expect_staging_to_resume();
    }
}

CASE(a_capture_waits_for_a_launch_that_has_passed_its_check) {
    prepare();
    upload();
    upload_with_a_call_inside("cuGraphLaunch", begin_a_capture);
    EQUAL(nodes_captured(), 0);
    upload_with_a_call_inside("cuGraphLaunch", begin_a_capture_to_a_graph);
    EQUAL(nodes_captured(), 0);
}

CASE(a_copy_is_captured_if_the_capture_begins_before_its_launch) {
    prepare();
    upload();
    sim_intercept("cuGraphExecMemcpyNodeSetParams", 0, begin_a_capture);
    upload();
    EQUAL(nodes_captured(), 1);
    EQUAL(counter("ring.copies"), 1);
}

CASE(no_copy_is_launched_while_a_capture_is_beginning) {
    prepare();
    upload();
    sim_intercept("cuStreamBeginCapture", 0, upload);
    begin_a_capture();
    EQUAL(nodes_captured(), 0);
    EQUAL(counter("ring.copies"), 1);
    ROUND_TRIP_BY("ring.copies");
}

static cudaEvent_t event;

static void wait_for_the_event(void) {
    OK(cudaStreamWaitEvent(stream, event, 0));
}

static void expect_no_wait_yet(void) {
    start_the_other_call();
    EQUAL(sim_calls("cuStreamWaitEvent"), 0);
}

/* That is how a stream joins a capture. */
CASE(a_wait_for_an_event_is_kept_apart_from_a_launch_in_its_stream) {
    prepare();
    OK(cudaEventCreate(&event));
    upload();
    other_call = wait_for_the_event;
    sim_intercept("cuGraphLaunch", 0, expect_no_wait_yet);
    upload();
    OK(pthread_join(other_thread, NULL));
    sim_intercept("cuStreamWaitEvent", 0, upload);
    wait_for_the_event();
    EQUAL(counter("ring.copies"), 2);
    ROUND_TRIP_BY("ring.copies");
}

static void wait_in_a_new_stream(void) {
    cudaStream_t other = NULL;
    OK(cudaStreamCreate(&other) || cudaStreamWaitEvent(other, event, 0));
}

CASE(a_wait_for_an_event_in_another_stream_is_not_held_up) {
    prepare();
    OK(cudaEventCreate(&event));
    upload();
    sim_intercept("cuGraphLaunch", 0, wait_in_a_new_stream);
    upload();
    EQUAL(counter("ring.copies"), 2);
}

/* As if it had been begun straight on the driver, and had ended before any fallback. */
CASE(a_copy_that_invalidates_a_capture_fails) {
    prepare();
    sim_fail("cuGraphLaunch", 0, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    EQUAL(cudaMemcpy(device, host, LARGE, cudaMemcpyDefault), cudaErrorStreamCaptureImplicit);
    EQUAL(counter("bypass.capturing"), 1);
    ROUND_TRIP_BY("ring.copies");
}
