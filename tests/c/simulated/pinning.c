/* Faulting memory in before it is pinned, and CUDART_LITE_FAST_PINNING. */
#include "check.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SIZE = 32 * MIB
};

static char *map_pages(int access, int file) {
    char *memory =
        mmap(NULL, SIZE, access, file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, file, 0);
    TRUE(memory != MAP_FAILED);
    return memory;
}

static bool is_resident(char *page) {
    unsigned char resident = 0;
    OK(mincore(page, 1, &resident));
    return resident & 1;
}

static bool is_mapped(void *page) {
    return msync(page, 1, MS_ASYNC) == 0;
}

static void skip_if_the_kernel_cannot_prefault(void) {
    enum {
        POPULATE_WRITE = 23
    };
    if (madvise(NULL, 0, POPULATE_WRITE) != 0)
        exit(SKIPPED);
}

CASE(untouched_memory_is_faulted_in_and_keeps_its_bytes) {
    char *memory = map_pages(PROT_READ | PROT_WRITE, -1);
    skip_if_the_kernel_cannot_prefault();
    memory[5] = 7;
    OK(cudaHostRegister(memory + 1, SIZE - 1, 0) || cudaHostUnregister(memory + 1));
    EQUAL(counter("pin.prefaulted"), 0);
    OK(cudaHostRegister(memory, SIZE, 0));
    EQUAL(counter("pin.prefaulted"), 1);
    for (size_t at = 0; at < SIZE; at += MIB)
        TRUE(is_resident(memory + at));
    EQUAL(memory[5], 7);
    OK(cudaHostUnregister(memory) || cudaHostRegister(memory, SIZE, 0));
    EQUAL(counter("pin.prefaulted"), 1);
}

CASE(files_and_read_only_memory_are_left_alone) {
    FILE *stream = tmpfile();
    TRUE(stream);
    const int file = fileno(stream);
    OK(ftruncate(file, SIZE));
    OK(cudaHostRegister(map_pages(PROT_READ | PROT_WRITE, file), SIZE, 0));
    cudaHostRegister(map_pages(PROT_READ, -1), SIZE, 0);
    cudaHostRegister(map_pages(PROT_READ | PROT_WRITE, -1), SIZE, cudaHostRegisterReadOnly);
    EQUAL(sim_calls("cuMemHostRegister"), 3);
    EQUAL(counter("pin.prefaulted"), 0);
    OK(fclose(stream));
}

CASE(zero_threads_turns_prefaulting_off) {
    set_number("CUDART_LITE_COPY_THREADS", 0);
    OK(cudaHostRegister(map_pages(PROT_READ | PROT_WRITE, -1), SIZE, 0));
    EQUAL(counter("pin.prefaulted"), 0);
}

static void *pinned(size_t size, unsigned flags) {
    void *memory = NULL;
    OK(cudaHostAlloc(&memory, size, flags));
    memset(memory, 1, size);
    return memory;
}

CASE(by_default_the_driver_allocates) {
    pinned(SIZE, 0);
    EQUAL(sim_calls("cuMemHostAlloc"), 1);
    EQUAL(counter("pin.allocated"), 0);
}

CASE(fast_pinning_serves_large_plain_allocations) {
    set_number("CUDART_LITE_FAST_PINNING", 1);
    OK(cudaFreeHost(pinned(2 * MIB - 1, 0)));
    OK(cudaFreeHost(pinned(SIZE, cudaHostAllocWriteCombined)));
    EQUAL(counter("pin.allocated"), 0);
    void *memory = pinned(SIZE + 1, cudaHostAllocPortable);
    EQUAL(counter("pin.allocated"), 1);
    EQUAL(cudaHostUnregister(memory), cudaErrorInvalidValue);
    OK(cudaFreeHost(memory));
    TRUE(!is_mapped(memory));
    sim_fail("cuMemHostRegister", 0, CUDA_ERROR_OUT_OF_MEMORY);
    OK(cudaFreeHost(pinned(SIZE, 0)));
    EQUAL(counter("pin.allocated"), 1);
}

CASE(nothing_is_faulted_in_for_a_driver_that_cannot_register_it) {
    char *memory = map_pages(PROT_READ | PROT_WRITE, -1);
    set_number("SIM_NO_REGISTERING", 1);
    set_number("CUDART_LITE_FAST_PINNING", 1);
    EQUAL(cudaHostRegister(memory, SIZE, 0), cudaErrorNotSupported);
    TRUE(!is_resident(memory + MIB));
    const unsigned tries = sim_calls("cuMemHostRegister");
    OK(cudaFreeHost(pinned(SIZE, 0)));
    EQUAL(sim_calls("cuMemHostRegister"), tries);
    EQUAL(counter("pin.prefaulted") + counter("pin.allocated"), 0);
}

CASE(fast_pinning_needs_one_address_for_host_and_device) {
    set_number("SIM_OTHER_ADDRESSES", 1);
    set_number("CUDART_LITE_FAST_PINNING", 1);
    OK(cudaFreeHost(pinned(SIZE, 0)));
    EQUAL(sim_calls("cuMemHostAlloc"), 1);
    EQUAL(counter("pin.allocated"), 0);
}

CASE(a_reset_frees_the_fast_allocations_of_its_device) {
    set_number("CUDART_LITE_FAST_PINNING", 1);
    set_number("SIM_DEVICES", 2);
    void *kept = pinned(SIZE, 0);
    OK(cudaSetDevice(1));
    void *freed = pinned(SIZE, 0);
    EQUAL(counter("pin.allocated"), 2);
    OK(cudaDeviceReset());
    TRUE(is_mapped(kept) && !is_mapped(freed));
    OK(cudaSetDevice(0) || cudaFreeHost(kept));
}
