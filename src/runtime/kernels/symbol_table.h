/* Maps the host address of a kernel stub or variable to its registration. Readers take no lock. */
#ifndef KERNELS_SYMBOL_TABLE_H
#define KERNELS_SYMBOL_TABLE_H

#include <stdatomic.h>
#include <stdbool.h>

typedef enum {
    SYMBOL_KERNEL,
    SYMBOL_VARIABLE,
    SYMBOL_MANAGED,
    SYMBOL_LOADED_KERNEL, /* reverse mapping: `address` is a CUkernel, and `handle` its stub */
} SymbolKind;

/* Readers may touch the atomic fields of a symbol that has just been removed. */
typedef struct Symbol {
    _Atomic(const void *) address; /* NULL while the symbol is not in the table */
    _Atomic(const char *) name;
    _Atomic(void *) handle; /* a kernel's CUkernel, a variable's CUlibrary; NULL until loaded */
    _Atomic SymbolKind kind;
    _Atomic(struct Symbol *) next_in_bucket;
    /* A circular list of the symbols with this address, which thousands of translation units may
       share. Only the earliest is in a bucket. */
    struct Symbol *earlier, *later;
    struct Symbol *next_in_fatbin;
    struct Fatbin *fatbin;
    void **managed_slot;
} Symbol;

typedef struct {
    const char *name;
    void *handle;
    SymbolKind kind;
} SymbolView;

bool symbol_table_peek(const void *address, SymbolView *view);

/* The caller must serialise these. If two symbols share an address, lookups find the earlier. */
Symbol *symbol_new(const char *name, SymbolKind kind, struct Fatbin *fatbin);
void symbol_recycle(Symbol *symbol);
void symbol_table_insert(Symbol *symbol, const void *address);
void symbol_table_remove(Symbol *symbol);
Symbol *symbol_table_find(const void *address);

#endif
