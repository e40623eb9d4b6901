/* Decides which hooks are on, and puts them into the answers of cuGetProcAddress. */
#include "hooks/budget.h"
#include "hooks/hook.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    NEVER = 0,
    ALWAYS = 1,
    FOR_LEAN = 2,
    FOR_WAITS = 4,
    FOR_FAST_PINNING = 8,
    FOR_PEERS = 16,
    FOR_LIMIT = 32
};

#define HOOKED(symbol, version, when, ...) {#symbol, version, when, (AnyFunction)hook_##symbol},
#define RECORDED(symbol, version, when, ...) {#symbol, version, when, NULL},
static const struct {
    const char *symbol;
    int version, when;
    AnyFunction hook;
} ROWS[] = {HOOKED_FUNCTIONS(HOOKED) RECORDED_FUNCTIONS(RECORDED)};

AnyFunction next_functions[ROW_COUNT], offered_functions[ROW_COUNT];

const char *symbol_of_row(Row row) {
    return ROWS[row].symbol;
}

/* cuGetProcAddress takes a symbol without its suffixes. */
static size_t name_length(Row row) {
    return strcspn(ROWS[row].symbol, "_");
}

static AnyFunction look_up_row(Row row) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)name_length(row), ROWS[row].symbol);
    return driver_look_up(name, ROWS[row].version, strstr(ROWS[row].symbol, "_pt") != NULL);
}

/* The threads of the parent are gone, and may have held the locks of these features. */
static void stand_down_in_child(void) {
    settings.lean = settings.fast_pinning = false;
    settings.wait = WAIT_SPIN;
    forget_staging_in_child();
    unlock_budgets_in_child();
}

bool hooks_start(FindExport *find_export) {
    const int wanted =
        ALWAYS | (settings.lean ? FOR_LEAN : 0) | (settings.wait != WAIT_SPIN ? FOR_WAITS : 0) |
        (settings.fast_pinning ? FOR_FAST_PINNING : 0) | (settings.denied_peers ? FOR_PEERS : 0) |
        (has_memory_limit() ? FOR_LIMIT : 0);
    if (pthread_atfork(NULL, NULL, stand_down_in_child) != 0)
        return false;
    for (Row row = 0; row < ROW_COUNT; row++) {
        const bool is_on = ROWS[row].when & wanted;
        if (find_export)
            next_functions[row] = __extension__(AnyFunction) find_export(ROWS[row].symbol);
        else if (is_on)
            next_functions[row] = look_up_row(row);
        offered_functions[row] =
            is_on && next_functions[row] ? ROWS[row].hook : next_functions[row];
    }
    return true;
}

/* The driver returns the same function for the same signature, whichever version was asked for. */
AnyFunction hooks_choose(const char *name, AnyFunction function) {
    const size_t length = strlen(name);
    for (Row row = 0; row < ROW_COUNT; row++)
        if (offered_functions[row] != next_functions[row] &&
            strncmp(name, ROWS[row].symbol, length) == 0 && name_length(row) == length &&
            (function == next_functions[row] || function == look_up_row(row)))
            return offered_functions[row];
    return function;
}

static CUresult with_hook_put_in(CUresult result, const char *name, void **address) {
    if (result == CUDA_SUCCESS && name && address && *address)
        *address = __extension__(void *) hooks_choose(name, __extension__(AnyFunction) * address);
    return result;
}

HOOK(cuGetProcAddress, const char *name, void **address, int version, cuuint64_t flags) {
    return with_hook_put_in(NEXT(cuGetProcAddress)(name, address, version, flags), name, address);
}

HOOK(cuGetProcAddress_v2, const char *name, void **address, int version, cuuint64_t flags,
     CUdriverProcAddressQueryResult *status) {
    return with_hook_put_in(NEXT(cuGetProcAddress_v2)(name, address, version, flags, status), name,
                            address);
}
