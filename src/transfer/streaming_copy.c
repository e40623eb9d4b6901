#include "transfer/streaming_copy.h"

#include <stdint.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>

enum {
    LINE = 64
};

__attribute__((target("avx2"))) static void stream_lines(char *to, const char *from, size_t size) {
    for (size_t at = 0; at < size; at += LINE) {
        const __m256i low = _mm256_loadu_si256((const __m256i *)(from + at));
        const __m256i high = _mm256_loadu_si256((const __m256i *)(from + at) + 1);
        _mm256_stream_si256((__m256i *)(to + at), low);
        _mm256_stream_si256((__m256i *)(to + at) + 1, high);
    }
    _mm_sfence();
}

void streaming_copy(char *to, const char *from, size_t size) {
    const size_t head = -(uintptr_t)to % LINE;
    if (size < head + LINE || !__builtin_cpu_supports("avx2")) {
        memcpy(to, from, size);
        return;
    }
    const size_t body = (size - head) / LINE * LINE;
    memcpy(to, from, head);
    stream_lines(to + head, from + head, body);
    memcpy(to + head + body, from + head + body, size - head - body);
}

#else

void streaming_copy(char *to, const char *from, size_t size) {
    memcpy(to, from, size);
}

#endif
