// soak FATBIN CYCLES [reload]: each cycle is a short-lived thread that creates, uses and destroys
// one object of every kind; with `reload`, the fatbin is registered afresh too. Prints the
// process's resource use five times.
#include "../unit.h"
#include "which_runtime.h"

#include <cuda.h>
#include <cuda_runtime.h>
#include <filesystem>
#include <fstream>
#include <malloc.h>
#include <optional>
#include <thread>
#include <unistd.h>
#include <vector>

#define MUST(call) ((call) == 0 ? void() : fail(#call))
#define DRIVER(name, version) driver_function<decltype(name)>(#name, version)

constexpr size_t LARGE = 4 << 20;
constexpr int CYCLES_PER_OWN_CONTEXT = 500;
static const char STUB = 0;

[[noreturn]] static void fail(const char *what) {
    fprintf(stderr, "soak failed: %s\n", what);
    _Exit(EXIT_FAILURE);
}

template <typename Function> static Function *driver_function(const char *name, unsigned version) {
    void *address = nullptr;
    MUST(cudaGetDriverEntryPointByVersion(name, &address, version, 0));
    return reinterpret_cast<Function *>(address);
}

static void launch_from_graph(unsigned *counter, cudaStream_t stream) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t exec = nullptr;
    void *arguments[] = {static_cast<void *>(&counter)};
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    MUST(cudaLaunchKernel(&STUB, 1, 1, arguments, 0, stream));
    MUST(cudaStreamEndCapture(stream, &graph) || cudaGraphInstantiate(&exec, graph, 0));
    MUST(cudaGraphLaunch(exec, stream) || cudaGraphExecDestroy(exec) || cudaGraphDestroy(graph));
}

static void cycle(unsigned number) {
    static std::vector<unsigned> sent(LARGE / 2), received(sent.size());
    const size_t size = LARGE + number % 8 * (LARGE / 8);
    unsigned *device = nullptr;
    unsigned *pinned = nullptr;
    unsigned first = 0;
    cudaStream_t stream = nullptr;
    cudaEvent_t event = nullptr;
    MUST(cudaStreamCreate(&stream) || cudaEventCreateWithFlags(&event, number % 2));
    MUST(cudaMalloc(&device, size) || cudaMallocHost(&pinned, sizeof *pinned));
    sent[0] = sent[number * 4099ULL % (LARGE / sizeof number)] = number;
    MUST(cudaMemcpyAsync(device, sent.data(), size, cudaMemcpyHostToDevice, stream));
    launch_from_graph(device, stream);
    MUST(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void *) {}, nullptr, 0));
    MUST(cudaMemcpyAsync(pinned, device, sizeof *pinned, cudaMemcpyDeviceToHost, stream));
    MUST(cudaEventRecord(event, stream) || cudaEventSynchronize(event));
    MUST(cudaMemcpy(&first, device, sizeof first, cudaMemcpyDeviceToHost));
    MUST(cudaMemcpy(received.data(), device, size, cudaMemcpyDeviceToHost));
    sent[0]++;
    MUST(*pinned != sent[0] || first != sent[0] || memcmp(sent.data(), received.data(), size) != 0);
    MUST(cudaFree(device) || cudaFreeHost(pinned));
    MUST(cudaEventDestroy(event) || cudaStreamDestroy(stream));
    MUST(cudaSetDevice(-1) != cudaErrorInvalidDevice);
}

static void cycle_in_own_context(unsigned number) {
    CUcontext context = nullptr;
    MUST(DRIVER(cuCtxCreate, CUDA_VERSION)(&context, nullptr, 0, 0));
    cycle(number);
    MUST(DRIVER(cuCtxDestroy, CUDA_VERSION)(context));
}

static long entries_in(const char *folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

static void print_holdings() {
    size_t available = 0;
    size_t total = 0;
    size_t resident_pages = 0;
    // Asks the driver, since cudaMemGetInfo counts the allocation cache as free.
    MUST(cudaFree(nullptr) || DRIVER(cuMemGetInfo, CUDA_VERSION)(&available, &total));
    std::ifstream("/proc/self/statm") >> resident_pages >> resident_pages;
    printf("%zu %zu %zu %ld %ld\n", resident_pages * getpagesize() >> 10,
           mallinfo2().uordblks >> 10, (total - available) >> 10, entries_in("/proc/self/task"),
           entries_in("/proc/self/fd"));
}

int main(int argc, char **argv) try {
    require_runtime(getenv("EXPECT_RUNTIME"));
    MUST(argc < 3);
    std::ifstream file(argv[1], std::ios::binary);
    const std::string fatbin(std::istreambuf_iterator<char>(file), {});
    const unsigned cycles = std::stoul(argv[2]);
    const bool reload = argc > 3;
    std::optional<Unit> unit;
    for (unsigned number = 1; number <= cycles; number++) {
        if (reload || !unit) {
            Unit &fresh = unit.emplace(Hooks(), fatbin.data());
            fresh.add_kernel(&STUB, "count");
            fresh.complete();
        }
        const bool own = number % CYCLES_PER_OWN_CONTEXT == CYCLES_PER_OWN_CONTEXT / 2;
        std::thread(own ? cycle_in_own_context : cycle, number).join();
        if (number % (cycles / 5) == 0)
            print_holdings();
    }
    require_counted("ring.copies");
    if (getenv("CUDART_LITE_MALLOC_CACHE"))
        require_counted("cache.hits");
} catch (const std::exception &error) {
    fail(error.what());
}
