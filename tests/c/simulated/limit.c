/* CUDART_LITE_MEMORY_LIMIT. The cases whose names begin with neither "two_devices" nor "when" also
   run on a GPU. */
#include "check.h"
#include "which_runtime.h"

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

CASE(a_page_counts_while_any_of_its_blocks_lives) {
    enum {
        SMALL = MIB / 2,
        COUNT = LIMIT / SMALL
    };
    static void *blocks[COUNT];
    void *more = NULL;
    set_limit();
    for (int i = 0; i < COUNT; i++)
        OK(cudaMalloc(&blocks[i], SMALL));
    expect_refusal(cudaMalloc(&more, 1));
    for (int i = 0; i < COUNT; i++)
        OK(i % 4 ? cudaFree(blocks[i]) : 0);
    EQUAL(room(), 0);
    expect_refusal(cudaMalloc(&more, BLOCK));
    EQUAL(cudaFree((char *)blocks[0] + 512), cudaErrorInvalidValue);
    OK(cudaMalloc(&more, SMALL) || cudaFree(more));
    for (int i = 0; i < COUNT / 2; i += 4)
        OK(cudaFree(blocks[i]));
    EQUAL(room(), LIMIT / 2);
    OK(cudaDeviceReset() || cudaMalloc(&more, 1));
    EQUAL(room(), LIMIT - 2 * MIB);
}

CASE(arrays_count_with_their_padding) {
    const struct cudaChannelFormatDesc texel = {32, 0, 0, 0, cudaChannelFormatKindFloat};
    /* What an H200 took. */
    const struct {
        struct cudaExtent extent;
        unsigned flags;
        size_t mebibytes;
    } arrays[] = {{{4096, 4097, 0}, 0, 66},
                  {{257, 257, 257}, 0, 76},
                  {{1000, 0, 2000}, cudaArrayLayered, 62},
                  {{33, 33, 2000}, cudaArrayLayered, 24}};
    set_limit();
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        cudaArray_t array = NULL;
        OK(cudaMalloc3DArray(&array, &texel, arrays[i].extent, arrays[i].flags));
        EQUAL(room(), LIMIT - arrays[i].mebibytes * MIB);
        OK(cudaFreeArray(array));
    }
}

CASE(a_destroyed_pool_counts_while_its_allocations_live) {
    const struct cudaMemPoolProps on_device = {.allocType = cudaMemAllocationTypePinned,
                                               .location.type = cudaMemLocationTypeDevice};
    cudaMemPool_t pools[2];
    void *memory = NULL;
    void *more = NULL;
    set_limit();
    OK(cudaMemPoolCreate(&pools[0], &on_device) || cudaDeviceSetMemPool(0, pools[0]));
    OK(cudaMallocFromPoolAsync(&memory, LIMIT / 2, pools[0], NULL) || cudaMemPoolDestroy(pools[0]));
    OK(cudaDeviceGetMemPool(&pools[0], 0) || cudaDeviceGetDefaultMemPool(&pools[1], 0));
    EQUAL(pools[0], pools[1]);
    EQUAL(room(), LIMIT / 2);
    expect_refusal(cudaMalloc(&more, LIMIT));
    OK(cudaFreeAsync(memory, NULL) || cudaDeviceSynchronize());
    EQUAL(room(), LIMIT);
}

CASE(a_pool_in_pieces_passes_the_limit_by_one_request_at_most) {
    static void *blocks[LIMIT / MIB];
    void *larger = NULL;
    void *more = NULL;
    /* The simulated driver's pools are never in pieces. */
    if (dlsym(RTLD_DEFAULT, "sim_fail"))
        exit(SKIPPED);
    set_limit();
    for (int i = 0; i < LIMIT / MIB; i++)
        OK(cudaMallocAsync(&blocks[i], MIB, NULL));
    for (int i = 0; i < LIMIT / MIB; i += 2)
        OK(cudaFreeAsync(blocks[i], NULL));
    OK(cudaMallocAsync(&larger, BLOCK, NULL));
    expect_refusal(cudaMallocAsync(&more, BLOCK, NULL));
    OK(cudaFreeAsync(larger, NULL) || cudaDeviceSynchronize());
    OK(cudaMallocAsync(&more, MIB, NULL));
}

static cudaGraph_t graph_that_allocates(size_t bytes, int device, bool frees) {
    struct cudaMemAllocNodeParams request = {
        .poolProps = {.allocType = cudaMemAllocationTypePinned,
                      .location = {.type = cudaMemLocationTypeDevice, .id = device}},
        .bytesize = bytes};
    cudaGraph_t graph = NULL;
    cudaGraphNode_t nodes[2];
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphAddMemAllocNode(&nodes[0], graph, NULL, 0, &request));
    OK(frees ? cudaGraphAddMemFreeNode(&nodes[1], graph, nodes, 1, request.dptr) : 0);
    return graph;
}

static int instantiate(cudaGraphExec_t *exec, size_t bytes, bool frees) {
    return cudaGraphInstantiate(exec, graph_that_allocates(bytes, 0, frees), 0);
}

CASE(a_graphs_allocations_count_from_its_instantiation) {
    cudaGraphExec_t exec = NULL;
    void *more = NULL;
    set_limit();
    expect_refusal(instantiate(&exec, LIMIT + BLOCK, true));
    OK(instantiate(&exec, LIMIT / 2, true));
    expect_refusal(cudaMalloc(&more, LIMIT / 2 + BLOCK));
    OK(cudaGraphLaunch(exec, NULL) || cudaDeviceSynchronize());
    EQUAL(room(), LIMIT / 2);
    OK(cudaGraphExecDestroy(exec) || cudaMalloc(&more, LIMIT));
}

CASE(graphs_share_what_they_free_and_add_up_what_they_keep) {
    cudaGraphExec_t exec = NULL;
    set_limit();
    for (int i = 0; i < 3; i++)
        OK(instantiate(&exec, LIMIT / 2, true));
    OK(instantiate(&exec, LIMIT / 4, false) || instantiate(&exec, LIMIT / 4, false));
    expect_refusal(instantiate(&exec, BLOCK, false));
    OK(cudaDeviceReset());
    EQUAL(room(), LIMIT);
}

CASE(allocations_in_a_child_graph_count) {
#if CUDART_VERSION < 13000
    exit(SKIPPED);
#else
    struct cudaGraphNodeParams child = {.type = cudaGraphNodeTypeGraph};
    cudaGraph_t parent = NULL;
    cudaGraphNode_t node = NULL;
    cudaGraphExec_t exec = NULL;
    set_limit();
    child.graph.graph = graph_that_allocates(LIMIT / 2, 0, true);
    child.graph.ownership = cudaGraphChildGraphOwnershipMove;
    OK(cudaGraphCreate(&parent, 0));
    OK(cudaGraphAddNode(&node, parent, NULL, NULL, 0, &child));
    OK(cudaGraphInstantiate(&exec, parent, 0));
    EQUAL(room(), LIMIT / 2);
#endif
}

CASE(two_devices_in_one_graph_are_each_counted) {
    struct cudaMemAllocNodeParams request = {
        .poolProps = {.allocType = cudaMemAllocationTypePinned,
                      .location = {.type = cudaMemLocationTypeDevice, .id = 1}},
        .bytesize = LIMIT};
    cudaGraphNode_t node = NULL;
    cudaGraphExec_t exec = NULL;
    set_number("SIM_DEVICES", 2);
    set_limit();
    cudaGraph_t graph = graph_that_allocates(BLOCK, 0, true);
    OK(cudaGraphAddMemAllocNode(&node, graph, NULL, 0, &request));
    OK(cudaGraphInstantiate(&exec, graph, 0));
    EQUAL(room(), LIMIT - BLOCK);
    OK(cudaSetDevice(1));
    EQUAL(room(), 0);
    OK(cudaGraphExecDestroy(exec));
    request.bytesize = 1;
    OK(cudaGraphAddMemAllocNode(&node, graph, NULL, 0, &request));
    expect_refusal(cudaGraphInstantiate(&exec, graph, 0));
    OK(cudaSetDevice(0));
    EQUAL(room(), LIMIT);
}

CASE(what_has_no_device_or_no_place_for_an_answer_is_left_to_the_driver) {
    CUmemAllocationProp place = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location.type = CU_MEM_LOCATION_TYPE_HOST_NUMA};
    CUmemGenericAllocationHandle handle = 0;
    size_t bytes = 1;
    set_limit();
    device_memory(LIMIT);
    OK(cudaMemGetInfo(&bytes, NULL));
    EQUAL(bytes, 0);
    OK(cudaMemGetInfo(NULL, &bytes));
    EQUAL(bytes, LIMIT);
    DRIVER(cuMemCreate)(&handle, BLOCK, &place, 0);
    place.location = (CUmemLocation){.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = 63};
    DRIVER(cuMemCreate)(&handle, BLOCK, &place, 0);
    EQUAL(counter("limit.refused"), 0);
    EQUAL(room(), 0);
}

/* The queries and trims behind these two calls are forbidden during a capture. */
static void *ask_for_the_room_and_for_more(void *unused) {
    const CUmemAllocationProp on_device = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                           .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    CUmemGenericAllocationHandle handle = 0;
    EQUAL(room(), LIMIT - BLOCK);
    expect_refusal(DRIVER(cuMemCreate)(&handle, LIMIT, &on_device, 0));
    OK(cudaThreadExchangeStreamCaptureMode(&mode));
    EQUAL(mode, cudaStreamCaptureModeGlobal);
    return unused;
}

CASE(counting_leaves_another_threads_capture_whole) {
    cudaStream_t stream = NULL;
    cudaGraph_t graph = NULL;
    pthread_t thread;
    void *memory = NULL;
    set_limit();
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    OK(cudaMallocAsync(&memory, BLOCK, stream));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(pthread_create(&thread, NULL, ask_for_the_room_and_for_more, NULL));
    OK(pthread_join(thread, NULL));
    OK(cudaStreamEndCapture(stream, &graph));
}

static atomic_int granted;

static void *take_all(void *uses_pool) {
    void *block = NULL;
    while ((uses_pool ? cudaMallocAsync(&block, BLOCK, NULL) : cudaMalloc(&block, BLOCK)) == 0)
        granted++;
    return NULL;
}

static void *churn(void *uses_pool) {
    void *block = NULL;
    for (int i = 0; i < 200; i++) {
        OK(uses_pool ? cudaMallocAsync(&block, 1 + i, NULL) : cudaMalloc(&block, 1 + 10000 * i));
        OK(i % 2 ? cudaFreeAsync(block, NULL) : cudaFree(block));
    }
    return NULL;
}

static void *take_small_blocks(void *unused) {
    void *block = NULL;
    while (cudaMalloc(&block, MIB / 2) == 0)
        granted++;
    return unused;
}

static void in_threads(void *(*work)(void *is_odd)) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        OK(pthread_create(&threads[i], NULL, work, i % 2 ? threads : NULL));
    for (int i = 0; i < THREADS; i++)
        OK(pthread_join(threads[i], NULL));
}

CASE(it_is_exact_among_threads) {
    set_limit();
    in_threads(take_all);
    EQUAL(granted, BLOCKS);
}

CASE(threads_get_all_their_room_back_and_fill_it_with_small_blocks) {
    set_limit();
    in_threads(churn);
    OK(cudaDeviceSynchronize() || cudaFree(device_memory(LIMIT)));
    in_threads(take_small_blocks);
    EQUAL(granted, LIMIT / (MIB / 2));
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

static void expect_no_room(void) {
    void *more = NULL;
    expect_refusal(cudaMalloc(&more, BLOCK));
}

CASE(when_a_free_has_to_wait_its_room_stays_taken) {
    set_limit();
    void *memory = device_memory(LIMIT);
    sim_intercept("cuMemFree_v2", 0, expect_no_room);
    OK(cudaFree(memory));
    EQUAL(counter("limit.refused"), 1);
    EQUAL(room(), LIMIT);
}

static pthread_t other_thread;

static void *take_a_pooled_byte(void *unused) {
    void *memory = NULL;
    OK(cudaMallocAsync(&memory, 1, NULL));
    return unused;
}

static void let_another_thread_allocate(void) {
    const unsigned counts = sim_calls("cuMemPoolGetAttribute");
    OK(pthread_create(&other_thread, NULL, take_a_pooled_byte, NULL));
    while (sim_calls("cuMemPoolGetAttribute") < counts + 4)
        sched_yield();
}

CASE(when_a_pool_is_growing_into_the_last_room_other_threads_wait_and_share_it) {
    set_limit();
    take_a_pooled_byte(NULL);
    void *memory = NULL;
    OK(cudaMallocAsync(&memory, BLOCK - 1, NULL));
    device_memory(LIMIT - 2 * BLOCK);
    EQUAL(room(), BLOCK);
    sim_intercept("cuMemAllocAsync", 0, let_another_thread_allocate);
    take_a_pooled_byte(NULL);
    OK(pthread_join(other_thread, NULL));
    EQUAL(counter("limit.refused"), 0);
}

static CUresult grow_and_let_another_thread_allocate(CUdeviceptr *memory, size_t size,
                                                     CUstream stream) {
    __typeof__(cuMemAllocAsync) *allocate = dlsym(RTLD_DEFAULT, "cuMemAllocAsync");
    const CUresult result = allocate(memory, size, stream);
    if (size == 2) {
        EQUAL(room(), 0);
        OK(pthread_create(&other_thread, NULL, take_a_pooled_byte, NULL));
        OK(pthread_join(other_thread, NULL));
    }
    return result;
}

CASE(when_a_pool_has_grown_in_a_call_that_has_not_returned_it_counts_once) {
    void *memory = NULL;
    /* The front has the driver's exports, which cannot be replaced. */
    if (expected_front())
        exit(SKIPPED);
    sim_provide("cuMemAllocAsync", 11020, grow_and_let_another_thread_allocate);
    set_limit();
    OK(cudaMallocAsync(&memory, BLOCK, NULL));
    device_memory(LIMIT - 2 * BLOCK);
    EQUAL(room(), BLOCK);
    OK(cudaMallocAsync(&memory, 2, NULL));
    EQUAL(counter("limit.refused"), 0);
}

CASE(when_the_driver_refuses_the_room_comes_back) {
    void *memory = NULL;
    set_limit();
    sim_fail("cuMemAlloc_v2", 0, CUDA_ERROR_OUT_OF_MEMORY);
    EQUAL(cudaMalloc(&memory, BLOCK), cudaErrorMemoryAllocation);
    EQUAL(counter("limit.refused"), 0);
    EQUAL(room(), LIMIT);
}
