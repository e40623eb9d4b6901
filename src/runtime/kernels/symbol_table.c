/* A chained hash table under a sequence lock. Symbols and old bucket arrays are never freed, so a
   reader that races with a change still reads valid memory, then notices the change and retries. */
#include "runtime/kernels/symbol_table.h"

#include <sched.h>
#include <stdint.h>
#include <stdlib.h>

typedef _Atomic(Symbol *) Link;

typedef struct Buckets {
    size_t count; /* a power of two */
    Link *heads;
    struct Buckets *outgrown;
} Buckets;

enum {
    FIRST_BUCKET_COUNT = 64,
    SYMBOLS_PER_BATCH = 64
};

static Link first_heads[FIRST_BUCKET_COUNT];
static Buckets first_buckets = {FIRST_BUCKET_COUNT, first_heads, NULL};
static _Atomic(Buckets *) buckets = &first_buckets;
static atomic_uint sequence; /* odd during a change */
static size_t population;
static Symbol *spare_symbols;

static Link *head_for(const Buckets *table, const void *address) {
    const uint64_t mixed = (uint64_t)(uintptr_t)address * 0x9e3779b97f4a7c15ULL;
    return &table->heads[(mixed >> 32) & (table->count - 1)];
}

/* Stops early if the table changes, because the chain may then lead anywhere. */
static Symbol *search(const void *address, unsigned expected_sequence) {
    Symbol *symbol = *head_for(buckets, address);
    while (symbol && symbol->address != address && sequence == expected_sequence)
        symbol = symbol->next_in_bucket;
    return symbol;
}

bool symbol_table_peek(const void *address, SymbolView *view) {
    for (;; sched_yield()) {
        const unsigned before = sequence;
        if (before % 2 != 0)
            continue;
        const Symbol *symbol = search(address, before);
        if (symbol)
            *view = (SymbolView){symbol->name, symbol->handle, symbol->kind};
        if (sequence == before)
            return symbol != NULL;
    }
}

Symbol *symbol_table_find(const void *address) {
    return search(address, sequence);
}

static void push(const Buckets *table, Symbol *symbol) {
    Link *head = head_for(table, symbol->address);
    atomic_store_explicit(&symbol->next_in_bucket, *head, memory_order_release);
    atomic_store_explicit(head, symbol, memory_order_release);
}

/* If allocation fails, the chains just get longer. */
static void grow(void) {
    Buckets *old = buckets;
    const size_t count = 2 * old->count;
    Buckets *table = calloc(1, sizeof *table + count * sizeof(Link));
    if (!table)
        return;
    *table = (Buckets){count, (Link *)(table + 1), old};
    for (size_t i = 0; i < old->count; i++) {
        for (Symbol *symbol = old->heads[i], *next = NULL; symbol; symbol = next) {
            next = symbol->next_in_bucket;
            push(table, symbol);
        }
    }
    buckets = table;
}

void symbol_table_insert(Symbol *symbol, const void *address) {
    Symbol *first = symbol_table_find(address);
    atomic_store_explicit(&symbol->address, address, memory_order_release);
    symbol->later = first ? first : symbol;
    symbol->earlier = first ? first->earlier : symbol;
    symbol->earlier->later = symbol->later->earlier = symbol;
    if (first)
        return;
    sequence++;
    if (++population > buckets->count)
        grow();
    push(buckets, symbol);
    sequence++;
}

void symbol_table_remove(Symbol *symbol) {
    if (!symbol->address)
        return;
    Link *link = head_for(buckets, symbol->address);
    while ((*link)->address != symbol->address)
        link = &(*link)->next_in_bucket;
    Symbol *heir = symbol->later;
    heir->earlier = symbol->earlier;
    heir->earlier->later = heir;
    sequence++;
    if (heir == symbol) {
        *link = symbol->next_in_bucket;
        population--;
    } else if (*link == symbol) {
        heir->next_in_bucket = symbol->next_in_bucket;
        *link = heir;
    }
    atomic_store_explicit(&symbol->address, NULL, memory_order_release);
    sequence++;
}

static bool make_spare_symbols(void) {
    Symbol *batch = calloc(SYMBOLS_PER_BATCH, sizeof *batch);
    for (int i = SYMBOLS_PER_BATCH - 1; batch && i >= 0; i--)
        symbol_recycle(&batch[i]);
    return batch != NULL;
}

Symbol *symbol_new(const char *name, SymbolKind kind, struct Fatbin *fatbin) {
    if (!spare_symbols && !make_spare_symbols())
        return NULL;
    Symbol *symbol = spare_symbols;
    spare_symbols = symbol->next_in_fatbin;
    atomic_store_explicit(&symbol->name, name, memory_order_release);
    atomic_store_explicit(&symbol->handle, NULL, memory_order_release);
    atomic_store_explicit(&symbol->kind, kind, memory_order_release);
    symbol->fatbin = fatbin;
    return symbol;
}

void symbol_recycle(Symbol *symbol) {
    symbol->next_in_fatbin = spare_symbols;
    spare_symbols = symbol;
}
