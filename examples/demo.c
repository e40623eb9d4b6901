/* An ordinary CUDA program: it is built against NVIDIA's runtime and knows nothing of ours. */
#include <cuda_runtime_api.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIB = 1 << 20,
    SIZE = 64 * MIB,
    STREAMS = 2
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

static void verify(const char *journey) {
    const int intact = memcmp(sent, received, SIZE) == 0;
    printf("%d MiB %s: %s\n", SIZE / MIB, journey, intact ? "every byte matches" : "BYTES DIFFER");
    if (!intact)
        exit(EXIT_FAILURE);
    memset(received, 0, SIZE);
}

static int describe_machine(void) {
    Dl_info runtime;
    int count = 0;
    if (dladdr(dlsym(RTLD_DEFAULT, "cudaMalloc"), &runtime))
        printf("runtime: %s\n", runtime.dli_fname);
    CHECK(cudaGetDeviceCount(&count));
    for (int device = 0; device < count; device++) {
        struct cudaDeviceProp properties;
        CHECK(cudaGetDeviceProperties(&properties, device));
        printf("device %d: %s\n", device, properties.name);
    }
    return count;
}

/* One stream uploads, and another waits on an event and then downloads. */
static void copy_on_streams(void *memory) {
    cudaStream_t streams[STREAMS];
    cudaEvent_t uploaded = NULL;
    for (int i = 0; i < STREAMS; i++)
        CHECK(cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking));
    CHECK(cudaEventCreate(&uploaded));
    CHECK(cudaMemcpyAsync(memory, sent, SIZE, cudaMemcpyHostToDevice, streams[0]));
    CHECK(cudaEventRecord(uploaded, streams[0]));
    CHECK(cudaStreamWaitEvent(streams[1], uploaded, 0));
    CHECK(cudaMemcpyAsync(received, memory, SIZE, cudaMemcpyDeviceToHost, streams[1]));
    CHECK(cudaStreamSynchronize(streams[1]));
    verify("up on one stream and down on another");
    CHECK(cudaEventDestroy(uploaded));
    for (int i = 0; i < STREAMS; i++)
        CHECK(cudaStreamDestroy(streams[i]));
}

static void copy_to_peer(const void *memory) {
    void *on_peer = NULL;
    int reachable = 0;
    CHECK(cudaSetDevice(1));
    CHECK(cudaDeviceCanAccessPeer(&reachable, 1, 0));
    if (reachable)
        CHECK(cudaDeviceEnablePeerAccess(0, 0));
    CHECK(cudaMalloc(&on_peer, SIZE));
    CHECK(cudaMemcpyPeer(on_peer, 1, memory, 0, SIZE));
    CHECK(cudaMemcpy(received, on_peer, SIZE, cudaMemcpyDeviceToHost));
    verify("from device 0 to device 1");
    CHECK(cudaFree(on_peer));
}

int main(void) {
    void *memory = NULL;
    const int devices = describe_machine();
    for (size_t i = 0; i < SIZE; i++)
        sent[i] = (unsigned char)(i % 251 + i / MIB);
    CHECK(cudaMalloc(&memory, SIZE));
    copy_on_streams(memory);
    if (devices > 1)
        copy_to_peer(memory);
    else
        puts("one device, so no peer copy");
    CHECK(cudaFree(memory));
    return EXIT_SUCCESS;
}
