/* Which medium uploads are staged, and that each is whole beside writers of its source. */
#include "check.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <unistd.h>

static unsigned char *host;
static char *device, *other;

CASE(the_driver_has_those_that_need_not_wait_for_earlier_work) {
    const size_t most = 2 * (size_t)MIB;
    device = device_memory(most + 1);
    host = pattern(most + 1, 1);
    OK(cudaMemcpyAsync(device, host, most, cudaMemcpyHostToDevice, NULL));
    close_gate(NULL);
    OK(cudaMemcpyAsync(device, host, most, cudaMemcpyDefault, NULL));
    EQUAL(sim_calls("cuMemHostRegister"), 0);
    open_gate();
    OK(cudaMemcpyAsync(device, host, most + 1, cudaMemcpyDefault, NULL));
    OK(cudaMemcpy(device, host, most, cudaMemcpyDefault));
    EQUAL(counter("medium.copies"), 2);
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

static void *download_through_the_driver(void *context) {
    OK(cuCtxSetCurrent(context));
    for (unsigned turn = 0; !uploads_are_over; usleep(turn++ % 7 * 50))
        OK(cuMemcpyDtoH(host, (CUdeviceptr)other + turn % 2 * (size_t)MIB, MIB));
    return NULL;
}

CASE(an_asynchronous_upload_is_whole_beside_downloads_that_bypass_the_runtime) {
    unsigned char *found = pattern(MIB, 0);
    pthread_t downloader;
    host = calloc(1, MIB);
    device = device_memory(MIB);
    other = device_memory(2 * MIB);
    OK(cudaMemset(other, 1, MIB) || cudaMemset(other + MIB, 2, MIB));
    OK(pthread_create(&downloader, NULL, download_through_the_driver, current_context()));
    for (int round = 0; round < 1000; round++) {
        OK(cudaMemcpyAsync(device, host, MIB, cudaMemcpyHostToDevice, NULL));
        OK(cudaMemcpy(found, device, MIB, cudaMemcpyDeviceToHost));
        OK(memcmp(found, found + 1, MIB - 1));
    }
    uploads_are_over = true;
    OK(pthread_join(downloader, NULL));
    TRUE(found[0] != 0); /* The downloads ran beside the uploads. */
    free(found);
}
