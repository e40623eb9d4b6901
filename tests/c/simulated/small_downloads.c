/* When small downloads get their pinned buffers, and what they do when the driver fails. */
#include "round_trip.h"

#include <signal.h>
#include <sys/mman.h>

enum {
    PAGE = 4096
};

CASE(by_default_nothing_is_pinned_until_the_traffic_pays) {
    OK(unsetenv("CUDART_LITE_COPY_THREADS"));
    for (unsigned i = 0; i < 255; i++)
        round_trip(8, i);
    EQUAL(sim_calls("cuMemHostRegister"), 0);
    round_trip(8, 1);
    EQUAL(counter("small.downloads"), 1);
}

CASE(without_pinning_the_driver_has_the_copy) {
    sim_fail("cuMemHostRegister", 0, CUDA_ERROR_OUT_OF_MEMORY);
    round_trip(8, 1);
    EQUAL(counter("small.downloads"), 0);
    round_trip(8, 2);
    EQUAL(counter("small.downloads"), 1);
    OK(cudaGetLastError());
}

CASE(failed_copies_give_their_buffers_back) {
    char bytes[2];
    void *device = device_memory(1);
    for (int i = 0; i < 20; i++)
        EQUAL(cudaMemcpy(bytes, device, 2, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
    EQUAL(sim_calls("cuMemHostRegister"), 1);
    round_trip(8, 1);
    EQUAL(counter("small.downloads"), 1);
}

CASE(managed_memory_is_left_to_the_driver) {
    char byte = 0;
    void *managed = NULL;
    OK(cudaMallocManaged(&managed, 1, cudaMemAttachGlobal));
    OK(cudaMemcpy(&byte, managed, 1, cudaMemcpyDeviceToHost));
    EQUAL(counter("small.downloads"), 0);
}

CASE(a_failed_poll_still_waits_for_the_bytes) {
    const char *functions[] = {"cuThreadExchangeStreamCaptureMode", "cuStreamQuery",
                               "cuEventCreate", "cuEventRecord", "cuEventQuery"};
    void *device = device_memory(1);
    round_trip(8, 1);
    for (int i = 0; i < 5; i++) {
        char byte = -1;
        const unsigned synchronises = sim_calls("cuStreamSynchronize");
        close_gate(NULL);
        OK(cudaMemsetAsync(device, i, 1, NULL));
        sim_fail(functions[i], 0, CUDA_ERROR_OUT_OF_MEMORY);
        sim_intercept("cuStreamSynchronize", 0, open_gate);
        OK(cudaMemcpyAsync(&byte, device, 1, cudaMemcpyDeviceToHost, NULL));
        EQUAL(byte, i);
        EQUAL(sim_calls("cuStreamSynchronize"), synchronises + 1);
        EQUAL(counter("small.downloads"), i + 2);
    }
}

static char *destination;

static void download_something_else(void) {
    round_trip(PAGE, 9);
}

static void interrupt_the_hand_over(int signal) {
    (void)signal;
    in_thread(download_something_else);
    OK(mprotect(destination, PAGE, PROT_READ | PROT_WRITE));
}

CASE(a_buffer_is_kept_until_its_bytes_are_handed_on) {
    char *device = device_memory(PAGE);
    destination = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    OK(sigaction(SIGSEGV, &(struct sigaction){.sa_handler = interrupt_the_hand_over}, NULL));
    OK(cudaMemset(device, 7, PAGE));
    OK(cudaMemcpy(destination, device, PAGE, cudaMemcpyDeviceToHost));
    for (int at = 0; at < PAGE; at++)
        EQUAL(destination[at], 7);
    EQUAL(counter("small.downloads"), 2);
}
