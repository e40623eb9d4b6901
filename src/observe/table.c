#include "observe/table.h"

#include <stdatomic.h>
#include <sys/mman.h>

enum {
    FIRST_CAPACITY = 1 << 10,
    LARGEST_CAPACITY = 1 << 21
};

static _Atomic(Table *) in_use;

static size_t home_of(const Table *table, uint64_t key) {
    return fold(0, key) & (table->capacity - 1);
}

static Entry *place_for(const Table *table, uint64_t key) {
    size_t at = home_of(table, key);
    while (table->entries[at].key != 0 && table->entries[at].key != key)
        at = (at + 1) & (table->capacity - 1);
    return &table->entries[at];
}

Entry *table_find(const Table *table, uint64_t key) {
    Entry *entry = table->entries ? place_for(table, key) : NULL;
    return entry && entry->key != 0 ? entry : NULL;
}

/* Uses mmap, to leave the program's heap as it would have been. */
static bool grow(Table *table) {
    const Table old = *table;
    const size_t capacity = old.entries ? 2 * old.capacity : FIRST_CAPACITY;
    if (capacity > LARGEST_CAPACITY)
        return false;
    Entry *entries = mmap(NULL, capacity * sizeof(Entry), PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (entries == MAP_FAILED)
        return false;
    *table = (Table){entries, capacity, old.count, old.next};
    if (!old.entries) {
        table->next = atomic_exchange(&in_use, table);
        return true;
    }
    for (size_t at = 0; at < old.capacity; at++)
        if (old.entries[at].key != 0)
            *place_for(table, old.entries[at].key) = old.entries[at];
    munmap(old.entries, old.capacity * sizeof(Entry));
    return true;
}

bool table_add(Table *table, Entry entry) {
    if (2 * table->count >= table->capacity && !grow(table))
        return false;
    Entry *place = place_for(table, entry.key);
    table->count += place->key == 0;
    *place = entry;
    return true;
}

/* Entries that were pushed past the gap move back into it. */
void table_remove(Table *table, Entry *entry) {
    const size_t mask = table->capacity - 1;
    size_t gap = (size_t)(entry - table->entries);
    for (size_t at = (gap + 1) & mask; table->entries[at].key != 0; at = (at + 1) & mask) {
        if (((at - home_of(table, table->entries[at].key)) & mask) >= ((at - gap) & mask)) {
            table->entries[gap] = table->entries[at];
            gap = at;
        }
    }
    table->entries[gap].key = 0;
    table->count--;
}

/* The entries stay mapped, since another thread may have been moving them at the fork. */
void forget_every_table(void) {
    while (in_use) {
        Table *table = in_use;
        in_use = table->next;
        *table = (Table){0};
    }
}
