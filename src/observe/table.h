/* A map from 64-bit keys to values. The caller keeps other threads out. */
#ifndef OBSERVE_TABLE_H
#define OBSERVE_TABLE_H

#include "observe/fold.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    uint64_t key; /* 0 in an empty entry */
    uint64_t value, extra;
} Entry;

typedef struct Table {
    Entry *entries;
    size_t capacity, count;
    struct Table *next; /* among those in use */
} Table;

/* The pointer holds until the table changes. */
Entry *table_find(const Table *table, uint64_t key);
/* It replaces an entry with that key. Returns false if the table is full, or memory is short. */
bool table_add(Table *table, Entry entry);
/* Another entry may take its place. */
void table_remove(Table *table, Entry *entry);
/* For a forked child. */
void forget_every_table(void);

#endif
