// Copies of over 4 GiB, at odd addresses: every word is checked on the device, and again on the
// host.
#include "program.h"

#include <cstdint>
#include <memory>

constexpr int SKIPPED = 77;
constexpr size_t WORDS = (size_t{1} << 29) + 12345;
constexpr size_t SIZE = WORDS * sizeof(uint64_t);

static __host__ __device__ uint64_t word_at(size_t index) {
    return index * 0x9e3779b97f4a7c15ULL;
}

static __global__ void check_and_invert(uint64_t *words, unsigned long long *wrong) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < WORDS;
         i += size_t{gridDim.x} * blockDim.x) {
        if (words[i] != word_at(i))
            atomicAdd(wrong, 1);
        words[i] = ~words[i];
    }
}

static unsigned long long ring_bytes() {
    GetCounter *get = our_counters();
    unsigned long long bytes = 2 * SIZE;
    MUST(get && get("ring.bytes", &bytes));
    return bytes;
}

int main() {
    require_runtime(getenv("EXPECT_RUNTIME"));
    const std::unique_ptr<char[]> room(new char[SIZE + 3]);
    char *host = room.get() + 3;
    uint64_t *device = nullptr;
    unsigned long long *wrong = nullptr;
    for (size_t i = 0; i < WORDS; i++) {
        const uint64_t word = word_at(i);
        memcpy(host + i * sizeof word, &word, sizeof word);
    }
    MUST(cudaMalloc(&device, SIZE) || cudaMallocHost(&wrong, sizeof *wrong));
    *wrong = 0;
    MUST(cudaMemcpy(device, host, SIZE, cudaMemcpyHostToDevice));
    check_and_invert<<<1024, 256>>>(device, wrong);
    MUST(cudaMemcpy(host, device, SIZE, cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < WORDS; i++) {
        const uint64_t word = ~word_at(i);
        *wrong += memcmp(host + i * sizeof word, &word, sizeof word) != 0;
    }
    MUST(*wrong != 0);
    // Without the setting, a copy goes to the driver if other processes delay its set-up.
    if (ring_bytes() != 2 * SIZE && !getenv("CUDART_LITE_COPY_THREADS")) {
        puts("the bytes are right, but the driver made a copy");
        return SKIPPED;
    }
    MUST(ring_bytes() != 2 * SIZE);
    printf("%zu bytes each way\n", SIZE);
}
