/* How the sleeping waits treat the driver, and what they do when it lacks or fails a call. */
#include "check.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static cudaEvent_t event;

static cudaError_t wait_for_stream(void) {
    return cudaStreamSynchronize(NULL);
}

static cudaError_t wait_for_event(void) {
    return cudaEventSynchronize(event);
}

static const struct {
    cudaError_t (*wait)(void);
    const char *synchronise;
} WAITS[] = {{wait_for_stream, "cuStreamSynchronize"},
             {wait_for_event, "cuEventSynchronize"},
             {cudaDeviceSynchronize, "cuCtxSynchronize"}};
enum {
    WAIT_COUNT = sizeof WAITS / sizeof *WAITS
};

static void queue_gated_work(unsigned event_flags) {
    OK(cudaEventCreateWithFlags(&event, event_flags));
    close_gate(NULL);
    OK(cudaEventRecord(event, NULL));
}

static unsigned polls_before;

static void await_first_poll(void) {
    while (sim_calls("cuEventQuery") == polls_before)
        usleep(1000);
}

static void *open_gate_later(void *unused) {
    await_first_poll();
    usleep(100000);
    open_gate();
    return unused;
}

CASE(parked_waits_sleep_and_then_synchronise) {
    OK(setenv("CUDART_LITE_WAIT", "park", 1));
    for (int i = 0; i < WAIT_COUNT; i++) {
        pthread_t opener;
        polls_before = sim_calls("cuEventQuery");
        queue_gated_work(0);
        OK(pthread_create(&opener, NULL, open_gate_later, NULL));
        OK(WAITS[i].wait());
        OK(pthread_join(opener, NULL));
        EQUAL(counter("wait.parked"), i + 1);
        EQUAL(sim_calls(WAITS[i].synchronise), 1);
        /* Spinning would poll hundreds of thousands of times. */
        TRUE(sim_calls("cuEventQuery") - polls_before < 10000);
        EQUAL(sim_live_events(), i + 1);
    }
}

CASE(blocked_waits_leave_the_sleeping_to_the_driver) {
    OK(setenv("CUDART_LITE_WAIT", "block", 1));
    for (int i = 0; i < WAIT_COUNT; i += 2) {
        queue_gated_work(0);
        sim_intercept("cuEventSynchronize", 0, open_gate);
        OK(WAITS[i].wait());
        EQUAL(sim_calls(WAITS[i].synchronise), 1);
    }
    EQUAL(counter("wait.blocked"), 2);
    EQUAL(counter("wait.parked"), 0);
}

/* The gate opens only once the driver's synchronise is reached, so sleeping before it would hang.
 */
static void expect_the_driver_to_wait(int wait) {
    sim_intercept(WAITS[wait].synchronise, 0, open_gate);
    OK(WAITS[wait].wait());
    EQUAL(counter("wait.parked") + counter("wait.blocked"), 0);
    OK(cudaGetLastError());
}

CASE(by_default_the_driver_waits) {
    for (int i = 0; i < WAIT_COUNT; i++) {
        queue_gated_work(0);
        expect_the_driver_to_wait(i);
    }
    EQUAL(sim_calls("cuEventQuery") + sim_calls("cuStreamQuery"), 0);
}

CASE(the_driver_waits_if_it_lacks_a_call) {
    OK(setenv("CUDART_LITE_WAIT", "park", 1));
    OK(setenv("SIM_MISSING", "cuCtxRecordEvent", 1));
    queue_gated_work(0);
    expect_the_driver_to_wait(2);
    EQUAL(sim_live_events(), 1);
}

CASE(the_driver_waits_if_sleeping_fails) {
    const char *functions[] = {"cuStreamIsCapturing", "cuStreamGetCtx", "cuCtxPushCurrent",
                               "cuStreamQuery",       "cuEventCreate",  "cuEventRecord",
                               "cuEventQuery"};
    OK(setenv("CUDART_LITE_WAIT", "park", 1));
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        queue_gated_work(0);
        sim_fail(functions[i], 0, CUDA_ERROR_OUT_OF_MEMORY);
        expect_the_driver_to_wait(0);
        EQUAL(sim_live_events(), i + 1);
    }
}

static void fault(void) {
    sim_fault(CUDA_ERROR_ILLEGAL_ADDRESS);
}

static int chosen_wait;

static void expect_the_fault(void) {
    queue_gated_work(0);
    sim_intercept("cuEventQuery", 200, fault);
    EQUAL(WAITS[chosen_wait].wait(), cudaErrorIllegalAddress);
    EQUAL(sim_calls(WAITS[chosen_wait].synchronise), 1);
}

CASE(a_fault_ends_a_parked_wait) {
    OK(setenv("CUDART_LITE_WAIT", "park", 1));
    for (chosen_wait = 0; chosen_wait < WAIT_COUNT; chosen_wait++)
        in_child(expect_the_fault);
}

static void ignore(int signal) {
    (void)signal;
}

static void *interrupt_then_open(void *waiter) {
    await_first_poll();
    for (int i = 0; i < 100; i++, usleep(500))
        OK(pthread_kill(*(pthread_t *)waiter, SIGUSR1));
    open_gate();
    return NULL;
}

CASE(signals_do_not_end_a_parked_wait) {
    pthread_t self = pthread_self();
    pthread_t interrupter;
    OK(setenv("CUDART_LITE_WAIT", "park", 1));
    OK(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore}, NULL));
    queue_gated_work(0);
    OK(pthread_create(&interrupter, NULL, interrupt_then_open, &self));
    OK(wait_for_stream());
    EQUAL(counter("wait.parked"), 1);
    OK(pthread_join(interrupter, NULL));
}
