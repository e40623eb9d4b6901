/* The limits of the cache of freed blocks, and what it does when memory runs out. */
#include "check.h"
#include "fake_unit.h"

#include <pthread.h>
#include <sys/mman.h>

static void use_cache(const char *size) {
    OK(setenv("CUDART_LITE_MALLOC_CACHE", size, 1));
}

static size_t available(void) {
    size_t bytes = 0;
    OK(cudaMemGetInfo(&bytes, NULL));
    return bytes;
}

static bool driver_knows(const void *memory) {
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    unsigned type = 0;
    void *output = &type;
    OK(cuPointerGetAttributes(1, &attribute, &output, (CUdeviceptr)memory));
    return type != 0;
}

static void *freed_block(size_t size) {
    void *memory = device_memory(size);
    OK(cudaFree(memory));
    return memory;
}

CASE(by_default_nothing_is_kept) {
    TRUE(!driver_knows(freed_block(MIB)));
    EQUAL(sim_live_allocations(), 0);
}

CASE(the_oldest_blocks_go_first) {
    use_cache("10M");
    const void *first = freed_block(3 * MIB);
    const void *second = freed_block(4 * MIB);
    TRUE(freed_block(3 * MIB) == first);
    const void *third = freed_block(5 * MIB);
    TRUE(driver_knows(first) && !driver_knows(second) && driver_knows(third));
    TRUE(!driver_knows(freed_block(10 * MIB + 1)));
    TRUE(driver_knows(first) && driver_knows(third));
}

CASE(the_number_of_blocks_is_bounded) {
    use_cache("1G");
    for (size_t size = 2; size < 1200; size++)
        freed_block(size);
    EQUAL(sim_live_allocations(), 1024 + 1); /* and the anchor */
}

CASE(cached_bytes_count_as_free_on_their_own_device) {
    void *pinned = NULL;
    use_cache("1G");
    set_number("SIM_DEVICES", 2);
    const size_t at_first = available();
    TRUE(driver_knows(freed_block(100 * MIB)));
    OK(cudaMallocHost(&pinned, MIB));
    OK(cudaFreeHost(pinned));
    EQUAL(available(), at_first - 1); /* the anchor */
    OK(cudaSetDevice(1));
    EQUAL(available(), at_first);
    device_memory(100 * MIB);
    EQUAL(counter("cache.hits"), 0);
    OK(cudaSetDevice(0));
    OK(cudaDeviceReset());
    EQUAL(available(), at_first);
}

CASE(lack_of_memory_empties_the_cache) {
    void *memory = NULL;
    size_t pitch = 0;
    use_cache("1G");
    const size_t all = available();
    freed_block(100 * MIB);
    OK(cudaFree(device_memory(all)));
    freed_block(100 * MIB);
    OK(cudaMallocAsync(&memory, all, NULL));
    OK(cudaFreeAsync(memory, NULL));
    freed_block(100 * MIB);
    OK(cudaMallocPitch(&memory, &pitch, MIB, all / MIB));
    OK(cudaGetLastError());
    EQUAL(cudaMalloc(&memory, 1), cudaErrorMemoryAllocation);

    EQUAL(sim_live_allocations(), 1);
}

#define EXPECT_ROOM_MADE(function, call)                 \
    do {                                                 \
        const void *block = freed_block(MIB);            \
        sim_fail(function, 0, CUDA_ERROR_OUT_OF_MEMORY); \
        OK(call);                                        \
        TRUE(!driver_knows(block));                      \
    } while (0)

CASE(any_call_that_lacks_memory_is_repeated) {
    Wrapper wrapper = WRAPPER(1);
    static char stub;
    static int shadow;
    cudaStream_t stream = NULL;
    cudaEvent_t event = NULL;
    cudaIpcMemHandle_t handle;
    use_cache("1G");
    void **fatbin = register_kernel(&wrapper, &stub, "kernel");
    __cudaRegisterVar(fatbin, (char *)&shadow, "shadow", "shadow", 0, sizeof shadow, 0, 0);
    EXPECT_ROOM_MADE("cuLibraryLoadData", launch(&stub));
    EXPECT_ROOM_MADE("cuLibraryGetGlobal",
                     cudaMemcpyToSymbol(&shadow, &stub, 1, 0, cudaMemcpyDefault));
    EXPECT_ROOM_MADE("cuStreamCreate", cudaStreamCreate(&stream));
    EXPECT_ROOM_MADE("cuIpcGetMemHandle", cudaIpcGetMemHandle(&handle, device_memory(1)));
    OK(cudaPeekAtLastError());
    EQUAL(cudaSetDevice(-1), cudaErrorInvalidDevice);
    EXPECT_ROOM_MADE("cuEventCreate", cudaEventCreate(&event));
    EQUAL(cudaGetLastError(), cudaErrorInvalidDevice);
}

CASE(an_allocation_is_one_miss_whether_it_is_repeated_or_fails) {
    void *memory = NULL;
    use_cache("2048G");
    EXPECT_ROOM_MADE("cuMemAlloc", cudaMalloc(&memory, 8 * MIB));
    EQUAL(counter("cache.misses"), 2);
    EQUAL(cudaMalloc(&memory, (size_t)1 << 40), cudaErrorMemoryAllocation);
    EQUAL(counter("cache.misses"), 3);
}

CASE(reading_an_old_lack_of_memory_empties_nothing) {
    void *memory = NULL;
    use_cache("1G");
    EQUAL(cudaMalloc(&memory, (size_t)1 << 50), cudaErrorMemoryAllocation);
    const void *block = freed_block(MIB);
    EQUAL(cudaGetLastError(), cudaErrorMemoryAllocation);
    TRUE(driver_knows(block));
}

CASE(a_reused_block_keeps_no_change) {
    char *pinned = NULL;
    use_cache("1G");
    void *memory = device_memory(MIB);
    OK(cuPointerSetAttribute(&(unsigned){1}, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS,
                             (CUdeviceptr)memory));
    OK(cudaFree(memory));
    TRUE(!driver_knows(memory));
    for (int round = 0; round < 2; round++) {
        OK(cudaMallocHost((void **)&pinned, MIB + 1));
        memset(pinned, 1, MIB + 1);
        OK(mprotect(pinned, MIB + 1, PROT_READ) || cudaFreeHost(pinned));
    }
    EQUAL(counter("cache.hits"), 1);
}

CASE(making_room_spoils_no_capture) {
    cudaStream_t stream = NULL;
    cudaGraph_t graph = NULL;
    cudaGraph_t empty = NULL;
    cudaGraphExec_t exec = NULL;
    use_cache("1G");
    const void *block = freed_block(MIB);
    OK(cudaGraphCreate(&empty, 0));
    OK(cudaStreamCreate(&stream));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    sim_fail("cuGraphInstantiateWithFlags", 0, CUDA_ERROR_OUT_OF_MEMORY);
    OK(cudaGraphInstantiate(&exec, empty, 0));
    OK(cudaStreamEndCapture(stream, &graph));
    TRUE(!driver_knows(block));
}

CASE(a_block_that_cannot_be_settled_is_freed) {
    use_cache("1G");
    void *memory = device_memory(MIB);
    sim_fail("cuMemAlloc", 0, CUDA_ERROR_OUT_OF_MEMORY);
    OK(cudaFree(memory));
    TRUE(!driver_knows(memory));
}

CASE(a_shared_block_is_really_freed) {
    cudaIpcMemHandle_t handle;
    use_cache("1G");
    char *memory = device_memory(MIB);
    OK(cudaIpcGetMemHandle(&handle, memory + 100));
    OK(cudaFree(memory));
    TRUE(!driver_knows(memory));
}

static void *settling;

static void use_the_block_meanwhile(void) {
    TRUE(device_memory(MIB) != settling);
    EQUAL(cudaFree(settling), cudaErrorInvalidValue);
}

static void use_the_block_from_another_thread(void) {
    in_thread(use_the_block_meanwhile);
}

CASE(a_block_is_nobodys_while_its_free_waits) {
    use_cache("1G");
    settling = device_memory(MIB);
    /* The first free is of NULL, and the second is the one that waits. */
    sim_intercept("cuMemFree", 1, use_the_block_from_another_thread);
    OK(cudaFree(settling));
    TRUE(device_memory(MIB) == settling);
    EQUAL(counter("cache.misses"), 2);
}

static void *own_blocks_in_turn(void *mark) {
    for (size_t round = 0; round < 200; round++) {
        unsigned char *memory = NULL;
        /* Sizes repeat, or threads in lockstep would evict each before its next use. */
        const size_t size = 1000 * (1 + round / 4 % 5);
        OK(cudaMallocHost((void **)&memory, size));
        memset(memory, *(unsigned char *)mark, size);
        sched_yield();
        TRUE(memory[0] == *(unsigned char *)mark && memory[size - 1] == memory[0]);
        OK(cudaFreeHost(memory));
    }
    return NULL;
}

CASE(threads_never_share_a_block) {
    unsigned char marks[] = {1, 2, 3, 4, 5, 6};
    pthread_t threads[sizeof marks];
    use_cache("20K");
    for (size_t i = 0; i < sizeof marks; i++)
        OK(pthread_create(&threads[i], NULL, own_blocks_in_turn, &marks[i]));
    for (size_t i = 0; i < sizeof marks; i++)
        OK(pthread_join(threads[i], NULL));
    TRUE(counter("cache.hits") > 0);
    TRUE(sim_live_allocations() <= 20 + 1);
}
