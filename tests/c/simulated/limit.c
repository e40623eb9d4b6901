/* CUDART_LITE_MEMORY_LIMIT. The cases whose names begin with neither "two_devices" nor "when" also
   run on a GPU. */
#include "check.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
    LIMIT = 256 * MIB,
    BLOCK = 32 * MIB,
    BLOCKS = LIMIT / BLOCK,
    THREADS = 16
};

static size_t room(void) {
    size_t available = 0;
    size_t total = 0;
    OK(cudaMemGetInfo(&available, &total));
    EQUAL(total, LIMIT);
    return available;
}

static void set_limit(void) {
    setenv("CUDART_LITE_MEMORY_LIMIT", "256M", 1);
    EQUAL(room(), LIMIT);
}

static void expect_refusal(int result) {
    static unsigned long long refusals;
    EQUAL(result, cudaErrorMemoryAllocation);
    EQUAL(counter("limit.refused"), ++refusals);
}

static void *driver_function(const char *name) {
    void *function = NULL;
    OK(cudaGetDriverEntryPointByVersion(name, &function, 12000, 0, NULL));
    return function;
}

#define DRIVER(name) ((__typeof__(name) *)driver_function(#name))

CASE(the_device_is_as_large_as_the_limit_and_a_refusal_loses_nothing) {
    struct cudaDeviceProp device;
    void *blocks[BLOCKS];
    void *more = NULL;
    char byte = 0;
    set_limit();
    OK(cudaGetDeviceProperties(&device, 0));
    EQUAL(device.totalGlobalMem, LIMIT);
    for (int i = 0; i < BLOCKS; i++)
        OK(cudaMalloc(&blocks[i], BLOCK) || cudaMemset(blocks[i], 7, 1));
    EQUAL(room(), 0);
    expect_refusal(cudaMalloc(&more, 1));
    expect_refusal(cudaMalloc(&more, SIZE_MAX));
    OK(cudaMalloc(&more, 0));
    EQUAL(cudaMalloc(NULL, 1), cudaErrorInvalidValue);
    OK(cudaMemcpy(&byte, blocks[0], 1, cudaMemcpyDeviceToHost));
    EQUAL(byte, 7);
    EQUAL(cudaFree((char *)blocks[0] + 512), cudaErrorInvalidValue);
    EQUAL(room(), 0);
    OK(cudaFree(blocks[0]) || cudaFreeAsync(blocks[1], NULL) || cudaDeviceSynchronize());
    EQUAL(cudaFree(blocks[0]), cudaErrorInvalidValue);
    EQUAL(room(), 2 * BLOCK);
    OK(cudaDeviceReset());
    EQUAL(room(), LIMIT);
}

CASE(rows_and_arrays_count_and_managed_and_pinned_memory_do_not) {
    const struct cudaChannelFormatDesc texel = {32, 0, 0, 0, cudaChannelFormatKindFloat};
    const struct cudaExtent extent = {2048, 3072, 0};
    cudaArray_t array = NULL;
    cudaArray_t other = NULL;
    cudaMipmappedArray_t mipmap = NULL;
    void *memory = NULL;
    size_t pitch = 0;
    set_limit();
    OK(cudaMallocManaged(&memory, LIMIT, cudaMemAttachGlobal) || cudaFree(memory));
    OK(cudaMallocHost(&memory, BLOCK));
    OK(cudaMallocPitch(&memory, &pitch, 1000, 32768));
    EQUAL(room(), LIMIT - pitch * 32768);
    OK(cudaMallocArray(&array, &texel, 4096, 4096, 0));
    OK(cudaMallocMipmappedArray(&mipmap, &texel, extent, 4, 0));
    EQUAL(room(), LIMIT - 4 * BLOCK);
    expect_refusal(cudaMallocArray(&other, &texel, 8192, 8192, 0));
    OK(cudaFree(memory) || cudaFreeArray(array) || cudaFreeMipmappedArray(mipmap));
    EQUAL(room(), LIMIT);
}

CASE(pools_count_with_what_they_keep_until_it_is_needed) {
    const struct cudaMemPoolProps on_device = {.allocType = cudaMemAllocationTypePinned,
                                               .location.type = cudaMemLocationTypeDevice};
    uint64_t keep_all = UINT64_MAX;
    cudaMemPool_t pool = NULL;
    void *first = NULL;
    void *second = NULL;
    void *more = NULL;
    set_limit();
    OK(cudaMemPoolCreate(&pool, &on_device));
    OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all));
    OK(cudaMallocAsync(&first, LIMIT / 2, NULL));
    OK(cudaMallocFromPoolAsync(&second, LIMIT / 2, pool, NULL));
    EQUAL(room(), 0);
    expect_refusal(cudaMallocAsync(&more, BLOCK, NULL));
    expect_refusal(cudaMallocFromPoolAsync(&more, BLOCK, pool, NULL));
    expect_refusal(cudaMalloc(&more, BLOCK));
    for (int i = 0; i < 100; i++)
        OK(cudaFreeAsync(second, NULL) || cudaMallocFromPoolAsync(&second, LIMIT / 2, pool, NULL));
    OK(cudaFreeAsync(second, NULL) || cudaDeviceSynchronize());
    EQUAL(room(), 0);
    OK(cudaMalloc(&more, LIMIT / 2));
    OK(cudaFree(more) || cudaFree(first) || cudaDeviceSynchronize());
    OK(cudaDeviceGetDefaultMemPool(&pool, 0) || cudaMemPoolTrimTo(pool, 0));
    EQUAL(room(), LIMIT);
}

CASE(mapped_memory_counts_until_its_handle_and_its_mapping_are_gone) {
    const CUmemAllocationProp on_device = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                           .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    CUmemGenericAllocationHandle handle = 0;
    CUmemGenericAllocationHandle other = 0;
    CUdeviceptr range = 0;
    set_limit();
    OK(DRIVER(cuMemAddressReserve)(&range, 2 * (size_t)LIMIT, 0, 0, 0));
    OK(DRIVER(cuMemCreate)(&handle, BLOCK, &on_device, 0));
    expect_refusal(DRIVER(cuMemCreate)(&other, LIMIT, &on_device, 0));
    OK(DRIVER(cuMemMap)(range, BLOCK, 0, handle, 0) || DRIVER(cuMemRelease)(handle));
    EQUAL(room(), LIMIT - BLOCK);
    OK(DRIVER(cuMemUnmap)(range, BLOCK));
    EQUAL(room(), LIMIT);
}

static cudaGraph_t graph_that_allocates(size_t bytes) {
    struct cudaMemAllocNodeParams request = {
        .poolProps = {.allocType = cudaMemAllocationTypePinned,
                      .location.type = cudaMemLocationTypeDevice},
        .bytesize = bytes};
    cudaGraph_t graph = NULL;
    cudaGraphNode_t nodes[2];
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphAddMemAllocNode(&nodes[0], graph, NULL, 0, &request));
    OK(cudaGraphAddMemFreeNode(&nodes[1], graph, nodes, 1, request.dptr));
    return graph;
}

CASE(a_graphs_allocations_count_from_its_instantiation) {
    cudaGraphExec_t exec = NULL;
    void *more = NULL;
    /* The simulated driver does not model such nodes. */
    if (dlsym(RTLD_DEFAULT, "sim_fail"))
        exit(SKIPPED);
    set_limit();
    expect_refusal(cudaGraphInstantiate(&exec, graph_that_allocates(LIMIT + BLOCK), 0));
    OK(cudaGraphInstantiate(&exec, graph_that_allocates(LIMIT / 2), 0));
    expect_refusal(cudaMalloc(&more, LIMIT / 2 + BLOCK));
    OK(cudaGraphLaunch(exec, NULL) || cudaDeviceSynchronize());
    EQUAL(room(), LIMIT / 2);
    OK(cudaGraphExecDestroy(exec) || cudaMalloc(&more, LIMIT));
}

static atomic_int granted;

static void *take_all(void *uses_pool) {
    void *block = NULL;
    while ((uses_pool ? cudaMallocAsync(&block, BLOCK, NULL) : cudaMalloc(&block, BLOCK)) == 0)
        granted++;
    return NULL;
}

CASE(it_is_exact_among_threads) {
    pthread_t threads[THREADS];
    set_limit();
    for (int i = 0; i < THREADS; i++)
        OK(pthread_create(&threads[i], NULL, take_all, i % 2 ? threads : NULL));
    for (int i = 0; i < THREADS; i++)
        OK(pthread_join(threads[i], NULL));
    EQUAL(granted, BLOCKS);
}

CASE(the_allocation_cache_gives_way) {
    setenv("CUDART_LITE_MALLOC_CACHE", "on", 1);
    set_limit();
    OK(cudaFree(device_memory(BLOCK)));
    OK(cudaFree(device_memory(LIMIT)));
}

CASE(two_devices_each_have_the_limit_whichever_is_current_at_a_free) {
    cudaStream_t stream = NULL;
    void *pooled = NULL;
    set_number("SIM_DEVICES", 2);
    set_limit();
    void *memory = device_memory(LIMIT / 2);
    OK(cudaStreamCreate(&stream) || cudaSetDevice(1));
    OK(cudaMallocAsync(&pooled, BLOCK, stream) || cudaFree(memory));
    EQUAL(room(), LIMIT);
    device_memory(LIMIT);
    OK(cudaSetDevice(0));
    EQUAL(room(), LIMIT - BLOCK);
}

CASE(when_the_driver_refuses_the_room_comes_back) {
    void *memory = NULL;
    set_limit();
    sim_fail("cuMemAlloc_v2", 0, CUDA_ERROR_OUT_OF_MEMORY);
    EQUAL(cudaMalloc(&memory, BLOCK), cudaErrorMemoryAllocation);
    EQUAL(counter("limit.refused"), 0);
    EQUAL(room(), LIMIT);
}
