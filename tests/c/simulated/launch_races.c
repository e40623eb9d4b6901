/* Other threads' calls during a staged copy, and other streams' work before it. */
#include "round_trip.h"

#include <pthread.h>
#include <unistd.h>

static cudaStream_t stream;

static void begin_a_capture(void) {
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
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

CASE(a_copy_is_captured_if_the_capture_begins_before_its_launch) {
    prepare();
    upload();
    sim_intercept("cuGraphExecMemcpyNodeSetParams", 0, begin_a_capture);
    upload();
    EQUAL(nodes_captured(), 1);
    EQUAL(counter("ring.copies"), 1);
}

static void wait_for_an_event(void) {
    cudaEvent_t event = NULL;
    OK(cudaEventCreate(&event) || cudaStreamWaitEvent(stream, event, 0));
}

static void await_a_wait_of_another_thread(void) {
    in_thread(wait_for_an_event);
}

/* The case's time limit fails this and the next one if anything is held up. */
CASE(a_launch_holds_up_no_wait_for_an_event_in_its_stream) {
    prepare();
    upload();
    sim_intercept("cuGraphLaunch", 0, await_a_wait_of_another_thread);
    upload();
    EQUAL(sim_calls("cuStreamWaitEvent"), 1);
    EQUAL(counter("ring.copies"), 2);
}

CASE(a_copy_in_an_idle_stream_waits_for_no_other_stream) {
    cudaStream_t busy = NULL;
    OK(cudaStreamCreateWithFlags(&busy, cudaStreamNonBlocking));
    close_gate(busy);
    ROUND_TRIP_BY("ring.copies");
    open_gate();
}

/* As if it had been begun straight on the driver, and had ended before any fallback. */
CASE(a_copy_that_invalidates_a_capture_fails) {
    prepare();
    upload();
    sim_fail("cuGraphLaunch", 0, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    EQUAL(cudaMemcpy(device, host, LARGE, cudaMemcpyDefault), cudaErrorStreamCaptureImplicit);
    EQUAL(counter("bypass.capturing"), 1);
    ROUND_TRIP_BY("ring.copies");
}
