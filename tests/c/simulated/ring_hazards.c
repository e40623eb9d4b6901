/* A launched graph must get all its chunks, and the copy must return, whatever happens. */
#include "round_trip.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static void expect_nothing_left_behind(CUcontext context) {
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    OK(cudaThreadExchangeStreamCaptureMode(&mode));
    EQUAL(mode, cudaStreamCaptureModeGlobal);
    OK(cuCtxPopCurrent(NULL));
    TRUE(!current_context());
    OK(cuCtxPushCurrent(context));
}

static const char *failing;

static void fail_once(void) {
    sim_fail(failing, 0, CUDA_ERROR_OUT_OF_MEMORY);
    round_trip(LARGE, 1);
    EQUAL(counter("bypass.unavailable"), 1);
    EQUAL(counter("ring.copies"), 1);
    EQUAL(sim_live_events(), 1);
    OK(cudaGetLastError());
    expect_nothing_left_behind(current_context());
}

CASE(a_failure_before_the_launch_goes_to_the_driver) {
    const char *functions[] = {"cuStreamGetCtx",
                               "cuThreadExchangeStreamCaptureMode",
                               "cuMemGetInfo",
                               "cuMemHostRegister",
                               "cuMemHostGetDevicePointer",
                               "cuStreamCreate",
                               "cuEventCreate",
                               "cuGraphCreate",
                               "cuGraphAddBatchMemOpNode",
                               "cuGraphAddMemcpyNode",
                               "cuGraphInstantiateWithFlags",
                               "cuGraphExecMemcpyNodeSetParams",
                               "cuGraphLaunch",
                               "cuStreamQuery",
                               NULL};
    for (int i = 0; (failing = functions[i]); i++)
        in_child(fail_once);
}

CASE(a_graph_that_cannot_be_updated_costs_one_fallback) {
    round_trip(LARGE, 1);
    sim_fail("cuGraphExecMemcpyNodeSetParams", 2, CUDA_ERROR_INVALID_VALUE);
    round_trip(LARGE, 2);
    EQUAL(counter("bypass.unavailable"), 1);
    ROUND_TRIP_BY("ring.copies");
}

static char *untouched_pages(void) {
    char *pages = mmap(NULL, LARGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    TRUE(pages != MAP_FAILED);
    return pages;
}

static char *host;
static void *device;
static atomic_int result = -1;
static pthread_t copier;

static void *download(void *unused) {
    result = cudaMemcpy(host, device, LARGE, cudaMemcpyDeviceToHost);
    pthread_testcancel();
    return unused;
}

/* Returns once the copy is launched, and is waiting behind the gate. */
static void start_download(void) {
    host = untouched_pages();
    device = device_memory(LARGE);
    OK(cudaMemset(device, 7, LARGE));
    close_gate(NULL);
    OK(pthread_create(&copier, NULL, download, NULL));
    while (sim_queued_work() < 2 || sim_calls("cuGraphLaunch") < 2) /* The first is a self-test. */
        usleep(1000);
}

static void *expect_the_download_to_end(void) {
    void *ending = NULL;
    open_gate();
    OK(pthread_join(copier, &ending));
    OK(result);
    TRUE(host[0] == 7 && memcmp(host, host + 1, LARGE - 1) == 0);
    EQUAL(counter("ring.copies"), 1);
    return ending;
}

CASE(a_copy_ends_while_the_driver_is_locked) {
    start_download();
    sim_lock_driver(true);
    usleep(50000);
    expect_the_download_to_end();
    sim_lock_driver(false);
    ROUND_TRIP_BY("ring.copies");
}

CASE(a_cancelled_thread_finishes_its_copy) {
    start_download();
    OK(pthread_cancel(copier));
    TRUE(expect_the_download_to_end() == PTHREAD_CANCELED);
    ROUND_TRIP_BY("ring.copies");
}

CASE(an_earlier_fault_ends_the_copy_with_its_error) {
    start_download();
    sim_fault(CUDA_ERROR_ILLEGAL_ADDRESS);
    open_gate();
    OK(pthread_join(copier, NULL));
    EQUAL(result, cudaErrorIllegalAddress);
    EQUAL(counter("bypass.unavailable"), 1);
    EQUAL(host[0], 0);
    OK(cudaDeviceReset());
}

/* A thread faults its piece in with this call, so a test can act while the piece is held. */
static void (*_Atomic inside_a_piece)(void);

int madvise(void *address, size_t size, int advice) {
    void (*action)(void) = inside_a_piece;
    if (action && size >= 64 << 10 && (size_t)((char *)address - host) < LARGE)
        action();
    return (int)syscall(SYS_madvise, address, size, advice);
}

static bool can_populate(void) {
    return madvise(NULL, 0, 23) == 0;
}

static void lock_the_driver(void) {
    sim_lock_driver(true);
}

CASE(a_brief_copy_ends_while_the_driver_is_locked) {
    if (!can_populate())
        exit(SKIPPED);
    device = device_memory(4 * MIB);
    OK(cudaMemset(device, 7, 4 * MIB));
    for (int round = 1; round <= 8; round++) {
        host = untouched_pages();
        if (round % 2)
            OK(cudaDeviceSynchronize());
        else
            OK(cudaMemsetAsync(device, 7, 4 * MIB, NULL));
        inside_a_piece = lock_the_driver;
        OK(cudaMemcpy(host, device, 4 * MIB, cudaMemcpyDeviceToHost));
        inside_a_piece = NULL;
        sim_lock_driver(false);
        TRUE(host[0] == 7 && memcmp(host, host + 1, 4 * MIB - 1) == 0);
        EQUAL(counter("ring.copies"), round);
    }
}

static atomic_bool worker_held;

static void hold_one_worker(void) {
    static atomic_flag chosen = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&chosen))
        return;
    worker_held = true;
    while (inside_a_piece)
        usleep(1000);
}

CASE(a_failed_copy_waits_for_its_workers) {
    if (!can_populate())
        exit(SKIPPED);
    start_download();
    inside_a_piece = hold_one_worker;
    open_gate();
    while (!worker_held)
        usleep(1000);
    sim_fault(CUDA_ERROR_ECC_UNCORRECTABLE);
    usleep(500000);
    EQUAL(result, -1); /* The caller could free memory that the worker is about to write. */
    inside_a_piece = NULL;
    OK(pthread_join(copier, NULL));
    EQUAL(result, cudaErrorECCUncorrectable);
    EQUAL(counter("ring.copies"), 1);
    EQUAL(counter("ring.bytes"), 0);
}

static atomic_int stuck_workers;

static void hold_every_worker(void) {
    stuck_workers++;
    while (inside_a_piece)
        usleep(1000);
}

static void *upload_slow_pages(void *unused) {
    OK(cudaMemcpyAsync(device, host, LARGE, cudaMemcpyDefault, cudaStreamPerThread));
    return unused;
}

/* As behind a network file, or a pager that itself needs a copy. A worker that has gone back to
   sleep by the time the others are stuck stays free. */
static void get_workers_stuck(int count) {
    host = untouched_pages();
    device = device_memory(LARGE);
    inside_a_piece = hold_every_worker;
    OK(pthread_create(&copier, NULL, upload_slow_pages, NULL));
    for (int waited_ms = 0; stuck_workers < count; waited_ms++, usleep(1000))
        if (waited_ms == 5000)
            _exit(SKIPPED);
}

static void release_the_workers(void) {
    inside_a_piece = NULL;
    OK(pthread_join(copier, NULL));
}

static cudaStream_t other_stream;

static void *upload_other_pages(void *unused) {
    unsigned char *sent = pattern(4 * MIB, 1);
    OK(cudaMemcpyAsync(device_memory(4 * MIB), sent, 4 * MIB, cudaMemcpyDefault, other_stream));
    free(sent);
    return unused;
}

static void prepare_the_other_copy(void) {
    if (!can_populate())
        exit(SKIPPED);
    OK(cudaStreamCreate(&other_stream));
    upload_other_pages(NULL);
}

/* The case's time limit fails this and the next one if the other copy waits. */
CASE(workers_that_are_stuck_in_one_copy_hold_up_no_later_one) {
    prepare_the_other_copy();
    get_workers_stuck(3);
    upload_other_pages(NULL);
    EQUAL(counter("bypass.busy"), 1);
    release_the_workers();
    EQUAL(counter("ring.copies"), 2);
}

CASE(a_launched_copy_keeps_a_worker_when_the_others_get_stuck) {
    pthread_t uploader;
    prepare_the_other_copy();
    const unsigned launches = sim_calls("cuGraphLaunch");
    close_gate(other_stream);
    OK(pthread_create(&uploader, NULL, upload_other_pages, NULL));
    while (sim_calls("cuGraphLaunch") == launches)
        usleep(1000);
    get_workers_stuck(2);
    open_gate();
    OK(pthread_join(uploader, NULL));
    EQUAL(counter("ring.copies"), 2);
    release_the_workers();
    EQUAL(counter("ring.copies"), 3);
}

static bool old_kernel;

int ioctl(int file, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    errno = ENOTTY;
    return old_kernel ? -1 : (int)syscall(SYS_ioctl, file, request, argument);
}

static void expect_upload_by(const char *route, const char *source) {
    const unsigned long long before = counter(route);
    const bool staged = strcmp(route, "ring.copies") == 0;
    /* The driver would now raise the signal. */
    sim_fail("cuMemcpyHtoD", 0, staged ? CUDA_SUCCESS : CUDA_ERROR_UNKNOWN);
    EQUAL(cudaMemcpy(device, source, LARGE, cudaMemcpyHostToDevice), staged ? 0 : cudaErrorUnknown);
    EQUAL(counter(route), before + 1);
}

CASE(memory_that_would_reach_a_fault_handler_goes_to_the_driver) {
    FILE *file = tmpfile();
    device = device_memory(LARGE);
    TRUE(file && signal(SIGBUS, _exit) != SIG_ERR);
    for (int round = 0; round < 2; round++, old_kernel = true) {
        char *pages = untouched_pages();
        OK(mprotect(pages + MIB, MIB, PROT_READ));
        expect_upload_by("ring.copies", pages);
        OK(mprotect(pages + 5 * MIB, 64 << 10, PROT_NONE));
        expect_upload_by("bypass.host_range", pages);
        OK(ftruncate(fileno(file), LARGE));
        pages = mmap(NULL, LARGE, PROT_READ, MAP_SHARED, fileno(file), 0);
        expect_upload_by("ring.copies", pages);
        OK(ftruncate(fileno(file), MIB));
        if (can_populate())
            expect_upload_by("bypass.host_range", pages);
    }
    fclose(file);
}
