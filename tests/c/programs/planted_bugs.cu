// Has the bug that its argument names, for `cudart-lite report` to find. The tests find each
// expected line by the tag in its comment.
#include "program.h"

#include <csignal>
#include <map>
#include <string>
#include <thread>
#include <unistd.h>
#include <vector>

namespace {

constexpr size_t MiB = 1 << 20;

__global__ void fine(int *words) {
    words[threadIdx.x] = 1;
}

template <typename Word> __global__ void write_astray(Word *words, size_t stride) {
    for (const long long start = clock64(); clock64() - start < 100000000;) {
    }
    words[threadIdx.x * stride] = 1;
}

__global__ void astray_at_once(int *words, size_t stride) {
    words[threadIdx.x * stride] = 1;
}

// For about half a minute, so that a test that fails does not keep the device.
__global__ void endless() {
    for (const long long start = clock64(); clock64() - start < 60000000000;) {
    }
}

__global__ void meet(int *arrived, int count) {
    atomicAdd(arrived, 1);
    for (const long long start = clock64(); atomicAdd(arrived, 0) < count;)
        if (clock64() - start > 2000000000)
            __trap();
}

int *small_block() {
    int *words = nullptr;
    MUST(cudaMalloc(&words, MiB)); // small block
    return words;
}

cudaStream_t new_stream() {
    cudaStream_t stream = nullptr;
    MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)); // new stream
    return stream;
}

// The same kernel is launched from two lines, often enough for the first to be remembered.
void fault() {
    int *words = small_block();
    for (int i = 0; i < 100; i++)
        fine<<<1, 32>>>(words);
    MUST(cudaDeviceSynchronize());
    write_astray<<<dim3(2, 3), 64, 16>>>(words, 1ULL << 40); // astray
    write_astray<<<1, 32>>>(words, 1);
    fine<<<1, 32>>>(words);
    int word = 0;
    MUST(!cudaMemcpy(&word, words, sizeof word, cudaMemcpyDeviceToHost)); // noticed
}

// No mark may be overtaken by the fault. Two threads launch into the stream, one after the other.
void fault_at_once() {
    int *words = small_block();
    int *pinned = nullptr;
    MUST(cudaMallocHost(&pinned, MiB));
    astray_at_once<<<1, 32>>>(words, 1);
    for (int i = 0; i < 200; i++) {
        if (i % 50 == 49)
            MUST(cudaMemcpyAsync(words, pinned, MiB, cudaMemcpyHostToDevice));
        fine<<<1, 32>>>(words);
    }
    write_astray<<<1, 32>>>(words, 1);
    fine<<<1, 32>>>(words);
    astray_at_once<<<1, 32>>>(words, 1ULL << 40); // at once
    std::thread([&] { fine<<<1, 32>>>(words); }).join();
    MUST(!cudaDeviceSynchronize());
}

void fault_among_streams() {
    int *words = small_block();
    cudaStream_t streams[] = {new_stream(), new_stream()};
    for (cudaStream_t stream : streams)
        write_astray<<<1, 32, 0, stream>>>(words, 1ULL << 40); // in a stream
    MUST(!cudaDeviceSynchronize());
}

cudaGraphExec_t graph_of(int *words, cudaStream_t stream, bool faults) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t exec = nullptr;
    size_t nodes = 0;
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    fine<<<1, 32, 0, stream>>>(words);
    if (faults)
        write_astray<<<1, 32, 0, stream>>>(words, 1ULL << 40);
    MUST(cudaStreamEndCapture(stream, &graph) || cudaGraphGetNodes(graph, nullptr, &nodes) ||
         nodes != 1U + faults || cudaGraphInstantiate(&exec, graph));
    return exec;
}

void fault_in_graph() {
    cudaStream_t stream = new_stream();
    cudaGraphExec_t exec = graph_of(small_block(), stream, true);
    MUST(cudaGraphLaunch(exec, stream)); // graph
    MUST(!cudaStreamSynchronize(stream));
}

void exhaust() {
    void *memory = nullptr;
    small_block();
    for (int i = 0; i < 3; i++)
        MUST(cudaMalloc(&memory, 100 * MiB));                          // hoard
    MUST(cudaMalloc(&memory, MiB << 20) != cudaErrorMemoryAllocation); // too much
}

void leak() {
    void *memory = nullptr;
    cudaEvent_t event = nullptr;
    MUST(cudaMalloc(&memory, 500 * MiB) || cudaFree(memory));
    for (int i = 0; i < 4; i++) {
        MUST(cudaMalloc(&memory, 100 * MiB)); // leaked
        MUST(cudaMalloc(&memory, 2 * MiB));   // leaked too
    }
    MUST(cudaMallocHost(&memory, MiB)); // pinned
    MUST(cudaEventCreate(&event));      // event
    new_stream();
}

void leak_and_die() {
    leak();
    raise(SIGKILL);
}

void launch_only() {
    fine<<<1, 32>>>(small_block()); // launch
    printf("%d\n", cudaGetLastError());
}

void lose_time() {
    std::vector<char> host(MiB);
    int *words = small_block();
    cudaStream_t stream = new_stream();
    for (int i = 0; i < 200; i++) {
        MUST(cudaMemcpyAsync(host.data(), words, MiB, cudaMemcpyDeviceToHost, stream)); // pageable
        MUST(cudaMemcpy(host.data(), words, MiB, cudaMemcpyDeviceToHost));              // blocking
    }
    MUST(cudaFree(words) || cudaStreamDestroy(stream));
}

void work_correctly() {
    int *words = small_block();
    cudaStream_t stream = new_stream();
    cudaGraphExec_t exec = graph_of(words, stream, false);
    for (int i = 0; i < 500; i++)
        fine<<<1, 32, 0, stream>>>(words);
    MUST(cudaGraphLaunch(exec, stream) || cudaStreamSynchronize(stream) ||
         cudaGraphExecDestroy(exec) || cudaFreeAsync(words, stream) ||
         cudaStreamSynchronize(stream) || cudaStreamDestroy(stream));
}

void correct() {
    // A reset frees what its context held.
    small_block();
    MUST(cudaDeviceReset());
    work_correctly();
    std::vector<std::thread> threads(4);
    for (std::thread &thread : threads)
        thread = std::thread([] {
            for (int i = 0; i < 100; i++) {
                int *words = small_block();
                fine<<<1, 32, 0, cudaStreamPerThread>>>(words);
                MUST(cudaFree(words));
            }
        });
    for (std::thread &thread : threads)
        thread.join();
}

void ready() {
    puts("ready");
    fflush(stdout);
}

// A copy in another stream waits for the kernel, and another thread polls that stream.
void hang() {
    int *words = small_block();
    cudaStream_t stream = new_stream();
    cudaEvent_t event = nullptr;
    fine<<<1, 32>>>(words);
    MUST(cudaDeviceSynchronize() || cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    endless<<<3, 1>>>(); // endless
    fine<<<1, 32>>>(words);
    MUST(cudaEventRecord(event) || cudaStreamWaitEvent(stream, event));
    MUST(cudaMemcpyAsync(words, words + 1024, 4096, cudaMemcpyDefault, stream)); // held up
    std::thread([=] {
        while (cudaStreamQuery(stream) == cudaErrorNotReady) // polls
            usleep(1000);
    }).detach();
    ready();
    MUST(cudaStreamSynchronize(nullptr)); // hangs
}

// The others stand for ranks that wait for it on the host.
void hang_in_rank_2() {
    const char *rank = getenv("RANK");
    if (rank && rank == std::string("2"))
        return hang();
    fine<<<1, 32>>>(small_block());
    MUST(cudaDeviceSynchronize()); // last call
    ready();
    sleep(60);
}

void run_together() {
    constexpr int COUNT = 24;
    int *arrived = small_block();
    int *pinned = nullptr;
    std::vector<cudaStream_t> streams(COUNT);
    MUST(cudaMallocHost(&pinned, MiB));
    meet<<<1, 1>>>(arrived, 0);
    MUST(cudaMemset(arrived, 0, sizeof *arrived) || cudaDeviceSynchronize());
    for (cudaStream_t &stream : streams)
        stream = new_stream();
    for (cudaStream_t stream : streams) {
        meet<<<1, 1, 0, stream>>>(arrived, COUNT);
        MUST(cudaMemcpyAsync(pinned, arrived, sizeof *arrived, cudaMemcpyDeviceToHost, stream));
    }
    MUST(cudaDeviceSynchronize() || cudaFree(arrived) || cudaFreeHost(pinned));
    for (cudaStream_t stream : streams)
        MUST(cudaStreamDestroy(stream));
}

void give_up() {
    MUST(!cudaMemset(small_block(), 0, 64 * MiB)); // refused
    puts("done");
    exit(3);
}

void poll_often() {
    cudaStream_t stream = new_stream();
    for (int i = 0; i < 1100000; i++)
        MUST(cudaStreamQuery(stream));
    MUST(cudaStreamDestroy(stream));
}

} // namespace

int main(int argc, char **argv) try {
    const std::map<std::string, void (*)()> bugs = {{"fault", fault},
                                                    {"streams", fault_among_streams},
                                                    {"graph", fault_in_graph},
                                                    {"exhaust", exhaust},
                                                    {"leak", leak},
                                                    {"die", leak_and_die},
                                                    {"launch", launch_only},
                                                    {"time", lose_time},
                                                    {"none", correct},
                                                    {"sudden", fault_at_once},
                                                    {"hang", hang},
                                                    {"rank", hang_in_rank_2},
                                                    {"meet", run_together},
                                                    {"refuse", give_up},
                                                    {"poll", poll_often}};
    require_runtime(getenv("EXPECT_RUNTIME"));
    MUST(argc != 2);
    bugs.at(argv[1])();
    puts("done");
} catch (const std::exception &) {
    return EXIT_FAILURE;
}
