/* Direct uploads, which go through the upload slot, and the medium ones that must not. */
#include "round_trip.h"
#include "worker_threads.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>

enum {
    SIZE = MIB + 3
};

static unsigned char *host;
static char *device, *other;
static cudaStream_t stream, unordered;

static void start(void) {
    host = pattern(SIZE, 1);
    device = device_memory(SIZE);
    other = device_memory(SIZE);
    OK(cudaStreamCreate(&stream) || cudaStreamCreateWithFlags(&unordered, cudaStreamNonBlocking));
    OK(cudaMemset(other, 2, SIZE));
    round_trip(SIZE, 3);
    OK(cudaDeviceSynchronize());
}

/* Returns how many copies were staged meanwhile. */
static unsigned long long upload(char *to, cudaStream_t in) {
    const unsigned long long before = counter("medium.copies");
    OK(cudaMemcpyAsync(to, host, SIZE, cudaMemcpyHostToDevice, in));
    return counter("medium.copies") - before;
}

static void expect_on_device(const char *memory, const unsigned char *expected) {
    unsigned char *found = pattern(SIZE, 4);
    OK(cudaDeviceSynchronize() || cudaMemcpy(found, memory, SIZE, cudaMemcpyDeviceToHost));
    OK(memcmp(found, expected, SIZE));
    free(found);
}

CASE(it_takes_one_transfer_and_no_graph) {
    start();
    const unsigned launches = sim_calls("cuGraphLaunch");
    const unsigned transfers = sim_calls("cuMemcpyHtoDAsync");
    EQUAL(upload(device, stream), 1);
    EQUAL(sim_calls("cuGraphLaunch"), launches);
    EQUAL(sim_calls("cuMemcpyHtoDAsync"), transfers + 1);
    expect_on_device(device, host);
}

CASE(the_driver_has_it_behind_earlier_work) {
    start();
    const cudaStream_t pairs[][2] = {
        {stream, stream}, {cudaStreamLegacy, stream}, {stream, cudaStreamLegacy}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        close_gate(pairs[i][0]);
        EQUAL(upload(device, pairs[i][1]), 0);
        EQUAL(upload(other, unordered), 1);
        open_gate();
        expect_on_device(device, host);
    }
}

static void hold_the_transfer(void) {
    close_gate(stream);
}

CASE(the_slot_is_not_filled_again_until_its_transfer_has_ended) {
    start();
    sim_intercept("cuMemcpyHtoDAsync", 0, hold_the_transfer);
    EQUAL(upload(device, stream), 1);
    unsigned char *first = host;
    host = pattern(SIZE, 2);
    EQUAL(upload(other, unordered), 0);
    open_gate();
    expect_on_device(device, first);
    expect_on_device(other, host);
    EQUAL(upload(other, unordered), 1);
    free(first);
}

CASE(the_slot_is_given_up_if_nothing_tells_when_its_transfer_ends) {
    start();
    sim_fail("cuEventRecord", 1, CUDA_ERROR_UNKNOWN);
    EQUAL(upload(device, stream), 1);
    expect_on_device(device, host);
    EQUAL(upload(other, stream), 0);
    expect_on_device(other, host);
}

CASE(a_failure_before_the_transfer_goes_to_the_driver) {
    const char *functions[] = {"cuEventRecord", "cuEventQuery", "cuMemcpyHtoDAsync"};
    start();
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        host[i]++;
        sim_fail(functions[i], 0, CUDA_ERROR_UNKNOWN);
        EQUAL(upload(device, stream), 0);
        expect_on_device(device, host);
        EQUAL(upload(other, stream), 1);
        OK(cudaDeviceSynchronize() || cudaGetLastError());
    }
}

static void *download_four_bytes(void *to) {
    OK(cudaMemcpyAsync(to, other, 4, cudaMemcpyDefault, unordered));
    return NULL;
}

CASE(only_a_waiting_download_into_its_source_keeps_it_from_the_slot) {
    static unsigned char elsewhere[4];
    start();
    for (int overlaps = 0; overlaps < 2; overlaps++) {
        pthread_t downloader;
        close_gate(unordered);
        OK(pthread_create(&downloader, NULL, download_four_bytes,
                          overlaps ? host + SIZE - 4 : elsewhere));
        while (sim_queued_work() < 2)
            usleep(100);
        EQUAL(upload(device, stream), !overlaps);
        open_gate();
        OK(pthread_join(downloader, NULL) || cudaDeviceSynchronize());
    }
}

static void download_into_the_source(void) {
    OK(cudaMemcpy2DAsync(host, MIB / 2, other, 4, 4, 2, cudaMemcpyDeviceToHost, stream));
}

static void let_another_thread_download(void) {
    in_thread(download_into_the_source);
}

/* That stands for a download that the source's pager needs, and which therefore must not wait. */
CASE(a_download_that_comes_during_the_fill_sends_it_to_the_driver) {
    start();
    sim_intercept("cuEventQuery", 1, let_another_thread_download);
    EQUAL(upload(device, stream), 0);
    EQUAL(host[MIB / 2], 2);
    expect_on_device(device, host);
}

enum {
    WIDTH = 4096,
    REWRITTEN_SIZE = 3 * MIB
};

static atomic_bool uploads_are_over;

static void rewrite_the_source(void *value) {
    memset(host, (int)(uintptr_t)value, REWRITTEN_SIZE);
}

static void *queue_rewrites(void *unused) {
    for (uintptr_t turn = 0; !uploads_are_over; usleep(turn++ % 7 * 200))
        OK(cudaLaunchHostFunc(NULL, rewrite_the_source, (void *)turn) ||
           cudaStreamSynchronize(NULL));
    return unused;
}

/* Returns how many of the uploads were staged. The driver reads the first 2 MiB of an asynchronous
 * one out of turn, so only the rest must be whole. */
static unsigned long long upload_beside_rewrites(size_t size, bool blocking, cudaArray_t array) {
    const size_t start = blocking ? 0 : 2 * MIB;
    unsigned char *found = pattern(size, 0);
    unsigned long long staged = 0;
    pthread_t rewriter;
    host = calloc(1, REWRITTEN_SIZE);
    device = device_memory(size);
    uploads_are_over = false;
    OK(pthread_create(&rewriter, NULL, queue_rewrites, NULL));
    for (int round = 0; round < 100; round++) {
        staged -= counter("medium.copies");
        OK(array      ? cudaMemcpy2DToArray(array, 0, 0, host, WIDTH, WIDTH, size / WIDTH,
                                            cudaMemcpyHostToDevice)
           : blocking ? cudaMemcpy(device, host, size, cudaMemcpyHostToDevice)
                      : cudaMemcpyAsync(device, host, size, cudaMemcpyHostToDevice, NULL));
        staged += counter("medium.copies");
        OK(array ? cudaMemcpy2DFromArray(found, WIDTH, array, 0, 0, WIDTH, size / WIDTH,
                                         cudaMemcpyDeviceToHost)
                 : cudaMemcpy(found, device, size, cudaMemcpyDeviceToHost));
        OK(memcmp(found + start, found + start + 1, size - start - 1));
    }
    uploads_are_over = true;
    OK(pthread_join(rewriter, NULL));
    free(found);
    free(host);
    return staged;
}

CASE(a_blocking_upload_is_whole_beside_host_functions_that_write_its_source) {
    TRUE(upload_beside_rewrites(MIB, true, NULL) > 0);
}

CASE(the_end_of_a_longer_asynchronous_upload_is_whole_beside_them) {
    TRUE(upload_beside_rewrites(REWRITTEN_SIZE, false, NULL) > 0);
}

CASE(an_upload_to_an_array_is_whole_beside_them) {
    const struct cudaChannelFormatDesc bytes = {8, 0, 0, 0, cudaChannelFormatKindUnsigned};
    cudaArray_t array = NULL;
    OK(cudaMallocArray(&array, &bytes, WIDTH, MIB / WIDTH, 0));
    EQUAL(upload_beside_rewrites(MIB, true, array), 0);
}

static void begin_a_capture(void) {
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
}

CASE(a_capture_that_begins_during_the_fill_gets_the_drivers_copy) {
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    start();
    sim_intercept("cuEventQuery", 1, begin_a_capture);
    EQUAL(upload(device, stream), 0);
    OK(cudaStreamEndCapture(stream, &graph) || cudaGraphInstantiate(&executable, graph, 0));
    host[0]++;
    OK(cudaGraphLaunch(executable, stream));
    expect_on_device(device, host);
}

CASE(each_context_and_device_has_a_slot_of_its_own) {
    set_number("SIM_DEVICES", 2);
    for (int round = 0; round < 4; round++) {
        OK(cudaSetDevice(round % 2));
        free(host);
        start();
        EQUAL(upload(device, stream), 1);
        expect_on_device(device, host);
        if (round == 0)
            OK(cudaDeviceReset());
    }
}

CASE(only_asynchronous_uploads_of_up_to_2_mib_go_without_a_graph) {
    const size_t most = 2 * (size_t)MIB;
    set_number("CUDART_LITE_LEAN", 1);
    round_trip(most, 1);
    host = pattern(most + 1, 2);
    device = device_memory(most + 1);
    const unsigned launches = sim_calls("cuGraphLaunch");
    OK(cudaDeviceSynchronize() || cudaMemcpyAsync(device, host, most, cudaMemcpyDefault, NULL));
    EQUAL(sim_calls("cuGraphLaunch"), launches);
    OK(cudaMemcpyAsync(device, host, most + 1, cudaMemcpyDefault, NULL));
    OK(cudaMemcpy(device, host, MIB, cudaMemcpyDefault));
    EQUAL(sim_calls("cuGraphLaunch"), launches + 2);
    EQUAL(counter("medium.copies"), 5);
}

static _Thread_local int readings_left;
static int readings_before_exit;

/* The caller reads the clock between the steps of its fill, so this exits at each in turn, as a
 * signal handler could. */
int clock_gettime(clockid_t clock, struct timespec *time) {
    if (readings_left-- == 1)
        exit(EXIT_FAILURE);
    return NEXT(clock_gettime)(clock, time);
}

static void start_the_countdown(void) {
    readings_left = readings_before_exit;
}

static void unmap_the_source(void) {
    munmap(host, SIZE);
    usleep(10000);
    _exit(EXIT_SUCCESS);
}

static void upload_until_the_exit(void) {
    start();
    free(host);
    host = mmap(NULL, SIZE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    OK(atexit(unmap_the_source));
    sim_intercept("cuEventQuery", 1, start_the_countdown);
    EQUAL(upload(device, stream), 1);
    exit(EXIT_FAILURE);
}

CASE(an_exit_during_the_fill_stops_the_workers_first) {
    for (readings_before_exit = 1; readings_before_exit < 16; readings_before_exit++)
        in_child(upload_until_the_exit);
}
