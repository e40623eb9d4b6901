/* A map from 64-bit keys to values. The caller holds the record's lock. */
#ifndef RECORDER_TABLE_H
#define RECORDER_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key; /* 0 in an empty entry */
    uint64_t value, extra;
} Entry;

typedef struct {
    Entry *entries;
    size_t capacity, count;
} Table;

/* The pointer holds until the table changes. */
Entry *table_find(const Table *table, uint64_t key);
/* The key must be new. Returns false if the table is at its limit, or memory is short. */
bool table_add(Table *table, Entry entry);
/* Another entry may take its place. */
void table_remove(Table *table, Entry *entry);

/* Folds a word into a key, which is never 0. */
static inline uint64_t fold(uint64_t key, uint64_t word) {
    const uint64_t mixed = (key ^ word) * 0x9e3779b97f4a7c15ULL;
    return (mixed ^ mixed >> 32) | 1ULL << 63;
}

#endif
