#include "scenarios.h"

#include "fake_unit.h"

#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>

#define STEP(call)                                                          \
    for (cudaError_t error = cudaSuccess; (error = (call)) != cudaSuccess;) \
    on_failure(error, #call)

enum {
    LARGE = 4 * MIB + 3,
    WIDTH = 4000,
    PITCH = 4096,
    ROWS = 1100,
    ROOM = PITCH * ROWS
};

static char *pages(int fill) {
    char *memory = mmap(NULL, ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    TRUE(memory != MAP_FAILED);
    for (size_t at = 0; fill && at < ROOM; at += 509)
        memory[at] = (char)(at / 509 + fill);
    return memory;
}

/* Whatever the result, the library must not touch the memory again. If it does, the test
   crashes. */
static cudaError_t then_hide(cudaError_t result, char *memory) {
    OK(mprotect(memory, ROOM, PROT_NONE));
    for (int spins = 0; spins < 20000 && sim_queued_work() > 0; spins++)
        sched_yield();
    OK(mprotect(memory, ROOM, PROT_READ | PROT_WRITE));
    return result;
}

void staged_copies(void) {
    char *sent = pages(1);
    char *received = pages(0);
    void *device = NULL;
    cudaStream_t stream = NULL;
    STEP(cudaMalloc(&device, ROOM));
    STEP(cudaStreamCreate(&stream));
    STEP(then_hide(cudaMemcpyAsync(device, sent, LARGE, cudaMemcpyHostToDevice, stream), sent));
    STEP(then_hide(cudaMemcpy(received, device, LARGE, cudaMemcpyDefault), received));
    OK(memcmp(sent, received, LARGE));
    sent[0]++;
    STEP(then_hide(cudaMemcpyAsync(device, sent, 3 * MIB, cudaMemcpyHostToDevice, stream), sent));
    STEP(then_hide(cudaMemcpy(received, device, MIB / 4, cudaMemcpyDefault), received));
    OK(memcmp(sent, received, MIB / 4));
    STEP(then_hide(cudaMemcpyAsync(received, device, MIB, cudaMemcpyDefault, stream), received));
    OK(memcmp(sent, received, MIB));
    sent[0]++;
    STEP(then_hide(cudaMemcpy2D(device, WIDTH, sent, PITCH, WIDTH, ROWS, cudaMemcpyHostToDevice),
                   sent));
    STEP(then_hide(cudaMemcpy2DAsync(received, PITCH, device, WIDTH, WIDTH, ROWS,
                                     cudaMemcpyDeviceToHost, stream),
                   received));
    for (size_t row = 0; row < ROWS; row++)
        OK(memcmp(sent + row * PITCH, received + row * PITCH, WIDTH));
    STEP(cudaStreamDestroy(stream));
    STEP(cudaFree(device));
}

static void count_call(cudaStream_t stream, cudaError_t status, void *calls) {
    (void)stream, (void)status;
    ++*(atomic_int *)calls;
}

void small_copies_and_waits(void) {
    char *received = pages(0);
    void *device = NULL;
    void *pinned = NULL;
    cudaEvent_t event = NULL;
    atomic_int calls = 0;
    STEP(cudaEventCreateWithFlags(&event, cudaEventBlockingSync));
    for (int round = 1; round <= 2; round++) {
        STEP(cudaMalloc(&device, 1000));
        STEP(cudaMallocHost(&pinned, 1000));
        STEP(cudaMemsetAsync(device, round, 1000, NULL));
        STEP(then_hide(cudaMemcpyAsync(received, device, 999, cudaMemcpyDeviceToHost, NULL),
                       received));
        TRUE(received[0] == round && received[998] == round && received[999] == 0);
        STEP(cudaMemcpyAsync(pinned, device, 1000, cudaMemcpyDeviceToHost, NULL));
        STEP(cudaStreamAddCallback(NULL, count_call, &calls, 0));
        STEP(round == 1 ? cudaStreamSynchronize(NULL) : cudaDeviceSynchronize());
        TRUE(calls == round && ((char *)pinned)[999] == round);
        STEP(cudaEventRecord(event, NULL));
        STEP(cudaEventSynchronize(event));
        STEP(cudaFreeHost(pinned));
        STEP(cudaFree(device));
    }
    STEP(cudaEventDestroy(event));
}

void kernels_and_variables(void) {
    Wrapper wrapper = WRAPPER(5);
    static char stub;
    static char variable[4];
    static void *managed;
    char told[4] = "";
    void **fatbin = __cudaRegisterFatBinary(&wrapper);
    add_kernel(fatbin, &stub, "kernel");
    __cudaRegisterVar(fatbin, variable, "variable", "variable", 0, sizeof variable, 0, 0);
    __cudaRegisterManagedVar(fatbin, &managed, "managed", "managed", 0, 4, 0, 0);
    __cudaRegisterFatBinaryEnd(fatbin);
    on_registered();
    STEP(launch(&stub));
    EQUAL(sim_last_launch().image, 5);
    STEP(cudaMemcpyToSymbol(variable, "abc", 4, 0, cudaMemcpyHostToDevice));
    STEP(cudaMemcpyFromSymbol(told, variable, 4, 0, cudaMemcpyDeviceToHost));
    OK(strcmp(told, "abc"));
    TRUE(managed);
    __cudaUnregisterFatBinary(fatbin);
    STEP(cudaDeviceReset());
}

void devices_and_resets(void) {
    void *memory[2] = {NULL};
    char told[4] = "";
    for (int round = 0; round < 2; round++) {
        for (int device = 0; device < 2; device++) {
            STEP(cudaSetDevice(device));
            STEP(cudaMalloc(&memory[device], 4));
        }
        STEP(cudaDeviceEnablePeerAccess(0, 0));
        STEP(cudaMemcpy(memory[1], "abc", 4, cudaMemcpyHostToDevice));
        STEP(cudaMemcpyPeer(memory[0], 0, memory[1], 1, 4));
        STEP(cudaMemcpy(told, memory[0], 4, cudaMemcpyDeviceToHost));
        OK(strcmp(told, "abc"));
        STEP(cudaDeviceReset());
        STEP(cudaSetDevice(0));
        STEP(cudaDeviceReset());
    }
}
