/* When small downloads get their pinned buffers, and what they do when the driver fails. */
#include "round_trip.h"

#include <signal.h>
#include <sys/mman.h>

enum {
    PAGE = 4096
};

CASE(by_default_nothing_is_pinned_until_the_traffic_pays) {
    OK(unsetenv("CUDART_LITE_COPY_THREADS"));
    char byte = 0;
    void *device = device_memory(1);
    for (unsigned i = 0; i < 256; i++) {
        EQUAL(sim_calls("cuMemHostRegister"), 0);
        OK(cudaMemcpy(&byte, device, 1, cudaMemcpyDeviceToHost));
    }
    EQUAL(counter("small.downloads"), 1);
    /* The asynchronous form needs a graph, which pays only for a larger copy. */
    round_trip(8, 1);
    round_trip(32 << 10, 1);
    EQUAL(counter("small.downloads"), 2);
    EQUAL(sim_calls("cuGraphLaunch"), 1);
}

/* A page fault takes far longer than a cache miss, on any machine. */
CASE(by_default_the_driver_has_most_downloads_to_cold_memory) {
    enum {
        COPIES = 1000,
        SIZE = 64 << 10
    };
    OK(unsetenv("CUDART_LITE_COPY_THREADS"));
    void *device = device_memory(SIZE);
    for (int i = 0; i < COPIES; i++) {
        char *pages = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        OK(cudaMemcpy(pages, device, SIZE, cudaMemcpyDeviceToHost) || munmap(pages, SIZE));
    }
    TRUE(counter("small.downloads") >= 2 && counter("small.downloads") < COPIES / 20);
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

__typeof__(cudaMemcpy) cudaMemcpy_ptds;

CASE(a_capture_never_sees_our_buffer) {
    char byte = 0;
    void *device = device_memory(1);
    OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeRelaxed));
    cudaMemcpy_ptds(&byte, device, 1, cudaMemcpyDeviceToHost);
    EQUAL(sim_calls("cuMemcpyDtoH"), 1);
    EQUAL(sim_calls("cuMemHostRegister"), 0);
}

CASE(without_a_graph_the_driver_has_the_copy) {
    const char *functions[] = {"cuGraphInstantiateWithFlags", "cuGraphLaunch"};
    for (unsigned i = 0; i < 2; i++) {
        sim_fail(functions[i], 0, CUDA_ERROR_OUT_OF_MEMORY);
        round_trip(8, i);
        EQUAL(counter("small.downloads"), 0);
    }
    round_trip(8, 2);
    EQUAL(counter("small.downloads"), 1);
    OK(cudaGetLastError());
}

static void fault(void) {
    sim_fault(CUDA_ERROR_ILLEGAL_ADDRESS);
}

CASE(a_fault_ends_the_wait_for_the_bytes) {
    char byte = 1;
    void *device = device_memory(1);
    close_gate(NULL);
    sim_intercept("cuEventQuery", 2, fault);
    EQUAL(cudaMemcpyAsync(&byte, device, 1, cudaMemcpyDeviceToHost, NULL), cudaErrorIllegalAddress);
    EQUAL(sim_calls("cuGraphLaunch"), 1);
    EQUAL(byte, 1);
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
