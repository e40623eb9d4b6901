#include "recorder/pass_through.h"

#include "driver/any_signature.h"
#include "recorder/call.h"
#include "recorder/record.h"

#include <stdio.h>

enum {
    MOST_FUNCTIONS = 2048, /* Drivers have under 1000. */
    LONGEST_SYMBOL = 80
};

/* They are taken without a lock, since lookups run inside the loader and in forked children. */
static struct Passed {
    _Atomic(AnyFunction) key;
    atomic_bool is_ready;
    Function function;
    char symbol[LONGEST_SYMBOL];
} passed[MOST_FUNCTIONS];

__attribute__((noinline)) static CUresult pass(ANY_PARAMETERS, double index) {
    const Function *function = &passed[(int)index].function;
    Call call;
    begin_call(&call, function, NULL);
    return end_call(&call, ((AnySignature *)function->beneath)(ANY_ARGUMENTS));
}

#define THUNK(index)                                \
    static CUresult thunk_##index(ANY_PARAMETERS) { \
        return pass(ANY_ARGUMENTS, index);          \
    }
#define NAME_THUNK(index) (AnyFunction) thunk_##index,
/* Every octal number of four digits under MOST_FUNCTIONS. */
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
/* clang-format off */
#define SIXTY_FOUR(X, n) EIGHT(X, n##0) EIGHT(X, n##1) EIGHT(X, n##2) EIGHT(X, n##3) \
    EIGHT(X, n##4) EIGHT(X, n##5) EIGHT(X, n##6) EIGHT(X, n##7)
#define QUARTER(X, n) SIXTY_FOUR(X, n##0) SIXTY_FOUR(X, n##1) SIXTY_FOUR(X, n##2) SIXTY_FOUR(X, n##3) \
    SIXTY_FOUR(X, n##4) SIXTY_FOUR(X, n##5) SIXTY_FOUR(X, n##6) SIXTY_FOUR(X, n##7)
#define EVERY_INDEX(X) QUARTER(X, 00) QUARTER(X, 01) QUARTER(X, 02) QUARTER(X, 03)
/* clang-format on */

EVERY_INDEX(THUNK)
static const AnyFunction THUNKS[MOST_FUNCTIONS] = {EVERY_INDEX(NAME_THUNK)};

/* An entry that another thread is still filling in is passed over. */
AnyFunction pass_through(const char *symbol, AnyFunction function) {
    for (size_t index = 0; index < MOST_FUNCTIONS; index++) {
        struct Passed *entry = &passed[index];
        AnyFunction found = entry->key;
        if (!found && atomic_compare_exchange_strong(&entry->key, &found, function)) {
            snprintf(entry->symbol, sizeof entry->symbol, "%s", symbol);
            entry->function = (Function){.symbol = entry->symbol, .beneath = function};
            classify_function(&entry->function);
            entry->is_ready = true;
            return THUNKS[index];
        }
        if (found == function && entry->is_ready)
            return THUNKS[index];
    }
    if (is_recording())
        record->lost_detail = true;
    return function;
}
