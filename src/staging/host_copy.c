#include "staging/host_copy.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__)
#include "os/x86_features.h"

#include <immintrin.h>

/* The hardware prefetcher stops at page boundaries, so a core reads fastest from several pages at
   once. */
enum {
    LINE = 64,
    LANES = 4,
    READ_AHEAD = 1024,
    WRITE_AHEAD = 512,
    DEMOTE_BEHIND = 256,
    SHORTEST_RUN = 512,
    SHORTEST_LANE = 4096
};

/* CLDEMOTE moves a line to the shared last-level cache, where the device reads it fastest, and
   saves a write to and a read from DRAM. Without CLDEMOTE, non-temporal stores are better than
   leaving the line in one core's private cache. */
__attribute__((target("avx2,prfchw,cldemote"))) static void
copy_lanes(char *to, const char *from, size_t lanes, size_t lane_size, Stores stores) {
    for (size_t along = 0; along < lane_size; along += LINE) {
        for (size_t lane = 0, at = along; lane < lanes; lane++, at += lane_size) {
            __m256i *line = (__m256i *)(to + at);
            _mm_prefetch((const char *)((uintptr_t)from + at + READ_AHEAD), _MM_HINT_T1);
            const __m256i low = _mm256_loadu_si256((const __m256i *)(from + at));
            const __m256i high = _mm256_loadu_si256((const __m256i *)(from + at) + 1);
            if (stores == FOR_MEMORY) {
                _mm256_stream_si256(line, low);
                _mm256_stream_si256(line + 1, high);
                continue;
            }
            if (along + WRITE_AHEAD < lane_size)
                __builtin_prefetch(to + at + WRITE_AHEAD, 1);
            _mm256_store_si256(line, low);
            _mm256_store_si256(line + 1, high);
            if (along >= DEMOTE_BEHIND)
                _cldemote(to + at - DEMOTE_BEHIND);
        }
    }
}

void host_copy(char *to, const char *from, size_t size, Stores stores) {
    if (size < SHORTEST_RUN || !has_x86_feature(X86_AVX2)) {
        memcpy(to, from, size);
        return;
    }
    const size_t head = -(uintptr_t)to % LINE;
    const size_t lanes = size / LANES < SHORTEST_LANE ? 1 : LANES;
    const size_t lane_size = (size - head) / lanes / LINE * LINE;
    const size_t done = head + lanes * lane_size;
    if (stores == FOR_THE_DEVICE && !has_x86_feature(X86_CLDEMOTE))
        stores = FOR_MEMORY;
    memcpy(to, from, head);
    copy_lanes(to + head, from + head, lanes, lane_size, stores);
    memcpy(to + done, from + done, size - done);
}

void host_copy_fence(void) {
    _mm_sfence();
}

#else

void host_copy(char *to, const char *from, size_t size, Stores stores) {
    (void)stores;
    memcpy(to, from, size);
}

void host_copy_fence(void) {
    atomic_thread_fence(memory_order_release);
}

#endif
