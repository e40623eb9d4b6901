// Peer access, peer copies, events, a graph, threads and a reset across two devices. On NVIDIA's
// runtime, two contexts of one device stand in for them.
#include "program.h"

#include <cuda.h>

#include <atomic>
#include <numeric>
#include <thread>
#include <vector>

#define SPELLED(name) \
    reinterpret_cast<decltype(&(name))>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), #name))
#define DRIVER(name) SPELLED(name)

namespace {

constexpr size_t WORDS = 10 << 20;
constexpr size_t SIZE = WORDS * sizeof(unsigned);
using Words = std::vector<unsigned>;

bool has_two_devices;
CUcontext stand_ins[2];

void use(int device) {
    if (has_two_devices) {
        MUST(cudaSetDevice(device));
        return;
    }
    if (!stand_ins[device])
        MUST(DRIVER(cuCtxCreate)(&stand_ins[device], nullptr, 0, 0));
    MUST(DRIVER(cuCtxSetCurrent)(stand_ins[device]));
}

void reset(int device) {
    use(device);
    MUST(has_two_devices ? cudaDeviceReset() : int{DRIVER(cuCtxDestroy)(stand_ins[device])});
    stand_ins[device] = nullptr;
}

int copy_peer(unsigned *to, int to_device, const unsigned *from, cudaStream_t stream) {
    if (has_two_devices)
        return cudaMemcpyPeerAsync(to, to_device, from, 1 - to_device, SIZE, stream);
    return DRIVER(cuMemcpyPeerAsync)(reinterpret_cast<CUdeviceptr>(to), stand_ins[to_device],
                                     reinterpret_cast<CUdeviceptr>(from), stand_ins[1 - to_device],
                                     SIZE, stream);
}

__global__ void mix(unsigned *to, const unsigned *from) {
    const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    to[index] = from[index] * 3 + index;
}

struct Side {
    explicit Side(int device) {
        use(device);
        MUST(cudaMalloc(&words, SIZE) || cudaStreamCreate(&stream) ||
             cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    }
    void mix_from(const unsigned *from) const {
        mix<<<WORDS / 256, 256, 0, stream>>>(words, from);
        MUST(cudaGetLastError() || cudaEventRecord(event, stream));
    }
    void show(const char *what, const Side &in_stream_of) const {
        Words host(WORDS);
        MUST(cudaMemcpyAsync(host.data(), words, SIZE, cudaMemcpyDefault, in_stream_of.stream));
        printf("%s: %llu\n", what, std::accumulate(host.begin(), host.end(), 0ULL));
    }

    unsigned *words = nullptr;
    cudaStream_t stream = nullptr;
    cudaEvent_t event = nullptr;
};

// Mixes on the first device, copies across, and mixes on the second.
void pass_across(const Side &first, const Side &second, bool captured) {
    use(0);
    first.mix_from(first.words);
    use(1);
    MUST(cudaStreamWaitEvent(second.stream, first.event));
    // Peer copies cannot be captured.
    MUST(captured
             ? cudaMemcpyAsync(second.words, first.words, SIZE, cudaMemcpyDefault, second.stream)
             : copy_peer(second.words, 1, first.words, second.stream));
    second.mix_from(second.words);
    use(0);
    MUST(cudaStreamWaitEvent(first.stream, second.event));
}

void round_trip(const Side &side, unsigned seed) {
    Words sent(WORDS);
    Words received(WORDS);
    std::iota(sent.begin(), sent.end(), seed);
    for (const size_t part : {SIZE, size_t{1} << 20})
        for (size_t at = 0; at < WORDS; at += part / sizeof sent[0])
            MUST(cudaMemcpyAsync(side.words + at, &sent[at], part, cudaMemcpyDefault, side.stream));
    MUST(cudaMemcpyAsync(received.data(), side.words, SIZE, cudaMemcpyDefault, side.stream));
    MUST(sent != received);
}

void reset_one_while_the_other_copies(const Side &first) {
    std::atomic<bool> done{false};
    std::thread copier([&] {
        use(0);
        for (unsigned seed = 0; !done; seed++)
            round_trip(first, seed);
    });
    for (unsigned seed = 1000; seed < 1002; seed++) {
        reset(1);
        round_trip(Side(1), seed);
    }
    done = true;
    copier.join();
    puts("resets left the other device's copies alone");
}

unsigned long long staged_copies() {
    unsigned long long count = 0;
    MUST(our_counters() && our_counters()("ring.copies", &count));
    return count;
}

} // namespace

int main() try {
    require_runtime(getenv("EXPECT_RUNTIME"));
    int count = 0;
    MUST(cudaGetDeviceCount(&count));
    has_two_devices = our_counters() != nullptr;
    MUST(has_two_devices && count < 2);
    const Side first(0);
    const Side second(1);
    cudaPointerAttributes place;
    MUST(cudaPointerGetAttributes(&place, second.words) || place.device != has_two_devices);
    for (unsigned seed = 0; seed < 2; seed++) {
        round_trip(first, seed);
        round_trip(second, seed);
    }

    pass_across(first, second, false);
    const unsigned long long before = staged_copies();
    second.show("after a peer copy, read in the other device's stream", first);
    MUST(staged_copies() != before);

    // Two contexts of one card reach each other without it.
    for (const cudaError_t expected : {cudaSuccess, cudaErrorPeerAccessAlreadyEnabled})
        MUST(has_two_devices && cudaDeviceEnablePeerAccess(1, 0) != expected);
    cudaGetLastError();
    first.mix_from(second.words);
    first.show("after a kernel read its peer", first);

    cudaGraph_t graph = nullptr;
    cudaGraphExec_t exec = nullptr;
    MUST(cudaStreamBeginCapture(first.stream, cudaStreamCaptureModeGlobal));
    pass_across(first, second, true);
    MUST(cudaStreamEndCapture(first.stream, &graph) || cudaGraphInstantiate(&exec, graph) ||
         cudaGraphLaunch(exec, first.stream) || cudaGraphLaunch(exec, first.stream));
    second.show("after a graph of both devices", first);
    MUST(cudaGraphExecDestroy(exec) || cudaGraphDestroy(graph));

    reset_one_while_the_other_copies(first);
    require_counted("ring.copies");
} catch (const std::exception &) {
    return EXIT_FAILURE;
}
