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

static void begin_a_capture_on_the_driver(void) {
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
}

CASE(the_end_of_a_blocking_download_leaves_a_capture_alone) {
    prepare();
    sim_intercept("cuEventQuery", 0, begin_a_capture_on_the_driver);
    OK(cudaMemcpy(host, device, LARGE, cudaMemcpyDefault));
    EQUAL(sim_calls("cuStreamQuery"), 1); /* before the launch */
    EQUAL(nodes_captured(), 0);
    EQUAL(counter("ring.copies"), 1);
}

/* As if it had been begun straight on the driver, and had ended before any fallback. */
CASE(a_copy_that_invalidates_a_capture_fails) {
    const char *functions[] = {"cuStreamQuery", "cuGraphLaunch", NULL};
    prepare();
    for (int i = 0; functions[i]; i++) {
        sim_fail(functions[i], 0, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
        EQUAL(cudaMemcpy(device, host, LARGE, cudaMemcpyDefault), cudaErrorStreamCaptureImplicit);
        EQUAL(counter("bypass.capturing"), i + 1);
    }
    ROUND_TRIP_BY("ring.copies");
}
