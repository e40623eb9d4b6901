#include "cli/report/symbols.h"

#include "cli/process.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    ADDRESSES_AT_ONCE = 4000
};

typedef struct Symbol {
    const char *file; /* or for a demangled name, the mangled one */
    uint32_t offset;
    bool is_read;
    List lines;
    struct Symbol *next;
} Symbol;

static void *tree;
static Symbol *wanted;

static int compare(const void *one, const void *other) {
    const Symbol *first = one;
    const Symbol *second = other;
    return first->offset != second->offset ? (first->offset > second->offset) * 2 - 1
                                           : strcmp(first->file, second->file);
}

static Symbol *entry_for(const char *file, uint32_t offset) {
    const Symbol key = {.file = file, .offset = offset};
    Symbol *const *found = (Symbol *const *)tfind(&key, &tree, compare);
    if (found)
        return *found;
    Symbol *symbol = new_array(1, sizeof *symbol);
    *symbol = (Symbol){.file = file, .offset = offset, .next = wanted};
    tsearch(symbol, &tree, compare);
    return wanted = symbol;
}

void want_symbol(const char *file, uint32_t offset) {
    entry_for(file, offset);
}

/* The setting keeps it off the network. */
static List run_tool(List *arguments) {
    arguments->items[0] = find_program(arguments->items[0]);
    append(arguments, NULL);
    return arguments->items[0]
               ? output_of(arguments->items, (const char *[]){"DEBUGINFOD_URLS=", NULL}, '\n')
               : (List){0};
}

static void read_batch(Symbol *first) {
    List arguments = split("addr2line -aifC -e", ' ');
    append(&arguments, first->file);
    for (Symbol *each = first; each && arguments.count < ADDRESSES_AT_ONCE; each = each->next) {
        if (!each->is_read && strcmp(each->file, first->file) == 0) {
            each->is_read = true;
            append(&arguments, format("%#x", each->offset));
        }
    }
    const List output = run_tool(&arguments);
    Symbol *symbol = NULL;
    for (size_t i = 0; i < output.count; i++) {
        if (starts_with(output.items[i], "0x"))
            symbol = entry_for(first->file, (uint32_t)strtoull(output.items[i], NULL, 16));
        else if (symbol)
            append(&symbol->lines, output.items[i]);
    }
}

List symbol_at(const char *file, uint32_t offset) {
    Symbol *symbol = entry_for(file, offset);
    for (Symbol *each = wanted; each && !symbol->is_read; each = each->next)
        if (!each->is_read && strcmp(each->file, file) == 0)
            read_batch(each);
    return symbol->lines;
}

const char *demangled(const char *name) {
    if (!starts_with(name, "_Z"))
        return name;
    Symbol *symbol = entry_for(name, 0);
    if (!symbol->is_read) {
        List arguments = split("c++filt --no-recurse-limit", ' ');
        append(&arguments, name);
        symbol->lines = run_tool(&arguments);
        symbol->is_read = true;
    }
    return symbol->lines.count == 1 ? symbol->lines.items[0] : name;
}
