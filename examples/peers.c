/* Copies from each device to each other one, directly where peer access is offered. It works with
   any runtime. To keep it off a broken link:

       cudart-lite run --check-peers ./peers */
#include <cuda_runtime_api.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIZE = 32 << 20
};

#define CHECK(call) check((call), #call)

static unsigned char sent[SIZE];
static unsigned char received[SIZE];

static void check(cudaError_t result, const char *call) {
    if (result == cudaSuccess)
        return;
    fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(result));
    exit(EXIT_FAILURE);
}

static void *allocate_on(int device) {
    void *memory = NULL;
    CHECK(cudaSetDevice(device));
    CHECK(cudaMalloc(&memory, SIZE));
    return memory;
}

/* Returns 1 if every byte arrived. */
static int copy_across(int from, int to) {
    int direct = 0;
    void *target = allocate_on(to);
    void *source = allocate_on(from);
    /* Access is granted to the current device, and in that direction only. */
    CHECK(cudaDeviceCanAccessPeer(&direct, from, to));
    if (direct)
        CHECK(cudaDeviceEnablePeerAccess(to, 0));

    for (size_t i = 0; i < SIZE; i++)
        sent[i] = (unsigned char)(1 + (i + (size_t)from * 16 + (size_t)to) % 251);
    CHECK(cudaMemcpy(source, sent, SIZE, cudaMemcpyHostToDevice));
    /* The call is the same without access. The driver then goes through the host. */
    CHECK(cudaMemcpyPeer(target, to, source, from, SIZE));
    CHECK(cudaMemcpy(received, target, SIZE, cudaMemcpyDeviceToHost));
    const int intact = memcmp(sent, received, SIZE) == 0;
    printf("%d to %d, %s: %s\n", from, to, direct ? "directly" : "through the host",
           intact ? "every byte matches" : "BYTES DIFFER");

    if (direct)
        CHECK(cudaDeviceDisablePeerAccess(to));
    CHECK(cudaFree(source));
    CHECK(cudaFree(target));
    return intact;
}

int main(void) {
    int count = 0;
    int intact = 1;
    CHECK(cudaGetDeviceCount(&count));
    if (count < 2)
        puts("This needs two devices.");
    for (int from = 0; from < count; from++)
        for (int to = 0; to < count; to++)
            if (from != to)
                intact &= copy_across(from, to);
    return intact ? EXIT_SUCCESS : EXIT_FAILURE;
}
