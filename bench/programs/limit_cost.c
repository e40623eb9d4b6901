/* Times allocations with the memory limit and without, by turns in one process. Our runtime hands
   out the limit's hooks, and the driver's exports have none. */
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    ROUNDS = 41,
    PAIRS = 200
};

/* The plain functions ignore the stream. */
typedef struct {
    CUresult (*allocate)(CUdeviceptr *, size_t, CUstream);
    CUresult (*release)(CUdeviceptr, CUstream);
} Allocator;

static void require(int holds) {
    if (!holds) {
        fputs("limit_cost needs a GPU and our runtime, without the driver front\n", stderr);
        exit(1);
    }
}

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int ascending(const void *one, const void *other) {
    return (*(const double *)one > *(const double *)other) -
           (*(const double *)one < *(const double *)other);
}

static void compare(const char *name, const Allocator allocators[2], size_t size) {
    double times[2][ROUNDS];
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        const Allocator *with = &allocators[turn % 2];
        const double start = microseconds();
        for (int pair = 0; pair < PAIRS; pair++) {
            CUdeviceptr memory = 0;
            require(with->allocate(&memory, size, NULL) == 0 && with->release(memory, NULL) == 0);
        }
        times[turn % 2][turn / 2] = (microseconds() - start) / PAIRS;
    }
    qsort(times[0], ROUNDS, sizeof(double), ascending);
    qsort(times[1], ROUNDS, sizeof(double), ascending);
    printf("| %s, %zu KiB | %.2f | %.2f | %.2fx |\n", name, size >> 10, times[0][ROUNDS / 2],
           times[1][ROUNDS / 2], times[1][ROUNDS / 2] / times[0][ROUNDS / 2]);
}

static void *hooked(const char *name) {
    void *function = NULL;
    require(cudaGetDriverEntryPointByVersion(name, &function, 12000, 0, NULL) == 0);
    return function;
}

int main(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    void *kept = NULL;
    size_t room = 0;
    size_t total = 0;
    setenv("CUDART_LITE_MEMORY_LIMIT", "4G", 1);
    require(driver && cudaSetDevice(0) == 0);
    const Allocator plain[] = {{dlsym(driver, "cuMemAlloc_v2"), dlsym(driver, "cuMemFree_v2")},
                               {hooked("cuMemAlloc"), hooked("cuMemFree")}};
    const Allocator pooled[] = {{dlsym(driver, "cuMemAllocAsync"), dlsym(driver, "cuMemFreeAsync")},
                                {hooked("cuMemAllocAsync"), hooked("cuMemFreeAsync")}};
    require(plain[0].allocate != plain[1].allocate);
    puts("| Allocate and free | us without | us with | Ratio |\n|---|---|---|---|");
    compare("Plain", plain, 4 << 10);
    compare("Plain", plain, 64 << 20);
    require(cudaMalloc(&kept, 4 << 10) == 0);
    compare("Plain, in a page that is in use", plain, 4 << 10);
    compare("From a pool", pooled, 4 << 10);
    compare("From a pool", pooled, 64 << 20);
    require(cudaMemGetInfo(&room, &total) == 0 && cudaMalloc(&kept, room) == 0);
    compare("From a pool, at the limit", pooled, 4 << 10);
    return 0;
}
