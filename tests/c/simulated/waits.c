/* Which of the driver's waits sleep under CUDART_LITE_WAIT, and what the program sees of that. */
#include "check.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static cudaEvent_t event;
static void *device, *spare;
static char host[MIB];

static cudaError_t wait_for_stream(void) {
    return cudaStreamSynchronize(NULL);
}

static cudaError_t wait_for_event(void) {
    return cudaEventSynchronize(event);
}

static cudaError_t download_a_byte(void) {
    return cudaMemcpy(host, device, 1, cudaMemcpyDeviceToHost);
}

static cudaError_t download_two_rows(void) {
    return cudaMemcpy2DAsync(host, MIB / 2, device, MIB / 2, 8, 2, cudaMemcpyDeviceToHost, NULL);
}

static cudaError_t free_a_block(void) {
    return cudaFree(spare);
}

static const struct {
    cudaError_t (*wait)(void);
    const char *function;
} WAITS[] = {{wait_for_stream, "cuStreamSynchronize"},    {wait_for_event, "cuEventSynchronize"},
             {cudaDeviceSynchronize, "cuCtxSynchronize"}, {download_a_byte, "cuMemcpyDtoH"},
             {download_two_rows, "cuMemcpy2DAsync"},      {free_a_block, "cuMemFree"}};
enum {
    SYNCHRONISES = 3,
    WAIT_COUNT = sizeof WAITS / sizeof *WAITS
};

static void (*meanwhile)(void);
static pthread_t waiter;

static void *open_gate_later(void *context) {
    OK(cuCtxSetCurrent(context));
    usleep(50000);
    if (meanwhile)
        meanwhile();
    open_gate();
    return NULL;
}

static pthread_t opener;

static void start_opener(void) {
    OK(pthread_create(&opener, NULL, open_gate_later, current_context()));
}

static cudaError_t wait_for_gated_work(int which) {
    waiter = pthread_self();
    device = device_memory(MIB);
    spare = device_memory(1);
    OK(cudaEventCreate(&event));
    close_gate(NULL);
    OK(cudaEventRecord(event, NULL));
    sim_intercept(WAITS[which].function, 0, start_opener);
    const cudaError_t result = WAITS[which].wait();
    OK(pthread_join(opener, NULL));
    return result;
}

static void expect_every_wait_to_sleep(const char *setting) {
    unsigned flags = 0;
    OK(setenv("CUDART_LITE_WAIT", setting, 1));
    for (int i = 0; i < WAIT_COUNT; i++)
        OK(wait_for_gated_work(i));
    EQUAL(sim_spinning_waits(), 0);
    EQUAL(counter("wait.parked"), SYNCHRONISES);
    EQUAL(sim_calls("cuEventRecord"), WAIT_COUNT); /* the test's own, so nothing new is ordered */
    OK(cudaGetDeviceFlags(&flags));
    EQUAL(flags & cudaDeviceScheduleMask, cudaDeviceScheduleAuto);
}

CASE(every_wait_sleeps_when_parked) {
    expect_every_wait_to_sleep("park");
}

CASE(every_wait_sleeps_when_blocked) {
    expect_every_wait_to_sleep("block");
}

CASE(every_wait_sleeps_in_a_context_of_the_programs_own) {
    CUcontext own = NULL;
    OK(setenv("CUDART_LITE_WAIT", "park", 1));
    OK(cuInit(0) || cuCtxCreate(&own, NULL, 0, 0));
    expect_every_wait_to_sleep("park");
}

CASE(every_wait_sleeps_on_a_driver_that_sets_flags_only_for_a_device) {
    OK(setenv("SIM_MISSING", "cuCtxSetFlags", 1));
    expect_every_wait_to_sleep("park");
    EQUAL(sim_calls("cuDevicePrimaryCtxSetFlags"), 1);
}

static void expect_every_wait_to_spin(void) {
    for (int i = 0; i < WAIT_COUNT; i++) {
        const unsigned before = sim_spinning_waits();
        OK(wait_for_gated_work(i));
        TRUE(sim_spinning_waits() > before);
    }
    EQUAL(counter("wait.parked"), 0);
    OK(cudaGetLastError());
}

CASE(by_default_the_driver_waits_as_it_would) {
    expect_every_wait_to_spin();
    EQUAL(sim_calls("cuCtxSetFlags") + sim_calls("cuDevicePrimaryCtxSetFlags"), 0);
}

CASE(the_programs_own_flags_win) {
    OK(setenv("CUDART_LITE_WAIT", "park", 1));
    OK(cudaFree(NULL) || cudaSetDeviceFlags(cudaDeviceScheduleSpin));
    expect_every_wait_to_spin();
}

CASE(a_flag_that_could_not_be_set_is_no_error_and_is_tried_again) {
    OK(setenv("CUDART_LITE_WAIT", "park", 1));
    sim_fail("cuCtxSetFlags", 0, CUDA_ERROR_OUT_OF_MEMORY);
    OK(cudaFree(NULL) || cudaGetLastError());
    EQUAL(sim_calls("cuCtxSetFlags"), 1);
    expect_every_wait_to_sleep("park");
}

static void fault(void) {
    sim_fault(CUDA_ERROR_ILLEGAL_ADDRESS);
}

static int chosen_wait;

static void expect_the_fault(void) {
    meanwhile = fault;
    EQUAL(wait_for_gated_work(chosen_wait), cudaErrorIllegalAddress);
}

CASE(a_fault_ends_a_parked_wait) {
    OK(setenv("CUDART_LITE_WAIT", "park", 1));
    for (chosen_wait = 0; chosen_wait < SYNCHRONISES; chosen_wait++)
        in_child(expect_the_fault);
}

static void ignore(int signal) {
    (void)signal;
}

static void interrupt_the_waiter(void) {
    for (int i = 0; i < 100; i++, usleep(500))
        OK(pthread_kill(waiter, SIGUSR1));
}

CASE(signals_do_not_end_a_parked_wait) {
    OK(setenv("CUDART_LITE_WAIT", "park", 1));
    OK(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore}, NULL));
    meanwhile = interrupt_the_waiter;
    OK(wait_for_gated_work(0));
    EQUAL(sim_queued_work(), 0);
    EQUAL(counter("wait.parked"), 1);
}
