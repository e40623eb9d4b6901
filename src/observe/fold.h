/* Makes keys of words and bytes. */
#ifndef OBSERVE_FOLD_H
#define OBSERVE_FOLD_H

#include <stdint.h>
#include <string.h>

/* The result is never 0. */
static inline uint64_t fold(uint64_t key, uint64_t word) {
    const uint64_t mixed = (key ^ word) * 0x9e3779b97f4a7c15ULL;
    return (mixed ^ mixed >> 32) | 1ULL << 63;
}

static inline uint64_t fold_bytes(uint64_t key, const void *bytes, size_t size) {
    const char *at = bytes;
    uint64_t word = 0;
    for (key = fold(key, size); size > sizeof word; size -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        key = fold(key, word);
    }
    word = 0;
    memcpy(&word, at, size);
    return fold(key, word);
}

#endif
