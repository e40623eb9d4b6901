/* The device memory that the driver reserves for our graphs is not lost to the program. These cases
   also run on a GPU, alone, since they fill it. */
#include "round_trip.h"

enum {
    PAGE = 2 * MIB,
    LEFT_FREE = 128 * MIB
};

static size_t free_memory(void) {
    size_t available = 0;
    size_t total = 0;
    OK(cudaMemGetInfo(&available, &total));
    return available;
}

static cudaError_t allocate_plain(void **block) {
    return cudaMalloc(block, PAGE);
}

static cudaError_t allocate_rows(void **block) {
    size_t pitch = 0;
    return cudaMallocPitch(block, &pitch, 1024, PAGE / 1024);
}

static cudaError_t allocate_array(void **block) {
    const struct cudaChannelFormatDesc bytes = {.x = 8, .f = cudaChannelFormatKindUnsigned};
    return cudaMallocArray((cudaArray_t *)block, &bytes, 1024, PAGE / 1024, 0);
}

static cudaError_t free_array(void *block) {
    return cudaFreeArray(block);
}

static cudaError_t allocate_in_stream(void **block) {
    return cudaMallocAsync(block, PAGE, NULL);
}

static cudaError_t free_in_stream(void *block) {
    OK(cudaFreeAsync(block, NULL));
    return cudaStreamSynchronize(NULL);
}

typedef struct {
    cudaError_t (*allocate)(void **block);
    cudaError_t (*release)(void *block);
} Allocator;

static int blocks_that_fit(Allocator allocator) {
    void *blocks[2 * LEFT_FREE / PAGE];
    int count = 0;
    while (allocator.allocate(&blocks[count]) == cudaSuccess)
        TRUE(++count < 2 * LEFT_FREE / PAGE);
    EQUAL(cudaGetLastError(), cudaErrorMemoryAllocation);
    for (int i = 0; i < count; i++)
        OK(allocator.release(blocks[i]));
    return count;
}

static void *device;

static void *leave_free(size_t size) {
    device = device_memory(LARGE);
    return device_memory((free_memory() - size) / PAGE * PAGE);
}

static void round_trip_by(const char *route) {
    const unsigned long long before = counter(route);
    round_trip_on(device, LARGE, (unsigned)before);
    EQUAL(counter(route), before + 2);
}

CASE(as_much_can_be_allocated_after_staged_copies) {
    const Allocator allocators[] = {{allocate_plain, cudaFree},
                                    {allocate_rows, cudaFree},
                                    {allocate_array, free_array},
                                    {allocate_in_stream, free_in_stream}};
    leave_free(LEFT_FREE);
    for (size_t i = 0; i < sizeof allocators / sizeof *allocators; i++) {
        const int blocks = blocks_that_fit(allocators[i]);
        const size_t available = free_memory();
        round_trip_by("ring.copies");
        EQUAL(free_memory(), available);
        EQUAL(blocks_that_fit(allocators[i]), blocks);
        EQUAL(free_memory(), available);
    }
}

CASE(a_failed_allocation_changes_no_free_memory) {
    void *block = NULL;
    leave_free(LEFT_FREE);
    const size_t available = free_memory();
    for (size_t size = 2 * (size_t)LEFT_FREE; size < (size_t)1 << 48; size <<= 6) {
        round_trip_by("ring.copies");
        EQUAL(free_memory(), available);
        EQUAL(cudaMalloc(&block, size), cudaErrorMemoryAllocation);
        EQUAL(free_memory(), available);
    }
}

CASE(no_graph_takes_the_last_of_the_devices_memory) {
    void *rest = leave_free(8 * (size_t)MIB);
    round_trip_by("bypass.unavailable");
    OK(cudaFree(rest));
    round_trip_by("ring.copies");
}
