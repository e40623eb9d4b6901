// A plug-in that carries its own copy of the runtime.
#include "program.h"

#include <vector>

extern "C" int cudartLiteGetCounter(const char *, unsigned long long *);

static __global__ void stamp(unsigned char *first) {
    *first = PLUGIN;
}

// Outlives the calls, so that the runtime is used while the plug-in closes.
static struct Memory {
    unsigned char *device = nullptr;
    ~Memory() {
        cudaFree(device);
    }
} memory;

// Returns the first byte after a round trip past the kernel: its stamp, or 0 where no kernel runs.
extern "C" int carrier_work() {
    std::vector<unsigned char> sent(5 << 20, PLUGIN + 100);
    std::vector<unsigned char> received(sent.size());
    sent[0] = 0;
    if (!memory.device)
        MUST(cudaMalloc(&memory.device, sent.size()));
    MUST(cudaMemcpy(memory.device, sent.data(), sent.size(), cudaMemcpyHostToDevice));
    stamp<<<1, 1>>>(memory.device);
    MUST(cudaGetLastError());
    MUST(cudaMemcpy(received.data(), memory.device, sent.size(), cudaMemcpyDeviceToHost));
    MUST(cudaMemcpy(sent.data(), memory.device, 1, cudaMemcpyDeviceToHost));
    MUST(sent != received);
    return received[0];
}

extern "C" int carrier_ring_copies() {
    unsigned long long copies = 0;
    MUST(cudartLiteGetCounter("ring.copies", &copies));
    return static_cast<int>(copies);
}

extern "C" int carrier_fail() {
    return cudaSetDevice(-1);
}

extern "C" int carrier_last_error() {
    return cudaGetLastError();
}
