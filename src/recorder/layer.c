/* The recorder's layer, which stands before the hooks and the driver. */
#include "driver/any_signature.h"
#include "recorder/call.h"
#include "recorder/pass_through.h"

#include <string.h>

#define COUNT_OF(...) TWELFTH(__VA_ARGS__, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define FUNCTION(name, version, when, fields, parameters, arguments, as_words) \
    {.symbol = #name, .watch = {.role = UNBRACKETED fields}, .word_count = COUNT_OF as_words},
static Function functions[] = {LISTED_FUNCTIONS(FUNCTION)};

_Static_assert(ROW_cuGetProcAddress_v2 == 1, "the two lookups come first");
static CUresult after_looking_up(CUresult result, const Word *words);

/* NOLINTBEGIN(bugprone-macro-parentheses): lists of parameters cannot be bracketed again */
#define DEFINE(symbol, version, when, fields, parameters, arguments, as_words)                     \
    static CUresult watched_##symbol parameters {                                                  \
        const Function *own = &functions[ROW_##symbol];                                            \
        const Word words[] = {UNBRACKETED as_words};                                               \
        Call call;                                                                                 \
        begin_call(&call, own, words);                                                             \
        const CUresult result = end_call(&call, ((Type_##symbol *)own->beneath)arguments);         \
        return ROW_##symbol <= ROW_cuGetProcAddress_v2 ? after_looking_up(result, words) : result; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
LISTED_FUNCTIONS(DEFINE)

#define WATCHER(symbol, ...) (AnyFunction) watched_##symbol,
static const AnyFunction WATCHERS[] = {LISTED_FUNCTIONS(WATCHER)};

/* The hook has put in the watchers of the listed functions. Private export tables pass untouched.
 */
static CUresult after_looking_up(CUresult result, const Word *words) {
    const char *name = (const char *)words[0];
    AnyFunction *found = (AnyFunction *)words[1];
    if (result != CUDA_SUCCESS || !name || !found || !*found ||
        strcmp(name, "cuGetExportTable") == 0)
        return result;
    for (Row row = 0; row < ROW_COUNT; row++)
        if (*found == WATCHERS[row])
            return result;
    *found = pass_through(name, *found);
    return result;
}

void add_recording_layer(void) {
    find_queries();
    for (Row row = 0; row < ROW_COUNT; row++) {
        classify_function(&functions[row]);
        functions[row].beneath = offered_functions[row];
        if (offered_functions[row])
            offered_functions[row] = WATCHERS[row];
    }
}

AnyFunction unlisted_function(const char *symbol) {
    const AnyFunction own = __extension__(AnyFunction) driver_symbol(symbol);
    return own && front_is_on() ? pass_through(symbol, own) : own;
}

RECORDED_FUNCTIONS(EXPORT)

#include "unlisted_functions.h"

#define EXPORT_UNLISTED(symbol, ...)                                                  \
    __attribute__((used)) static AnySignature *choose_##symbol(void) {                \
        const AnyFunction function = unlisted_function(#symbol);                      \
        return (AnySignature *)(function ? function : (AnyFunction)missing_function); \
    }                                                                                 \
    AnySignature exported_##symbol __asm__(#symbol) __attribute__((ifunc("choose_" #symbol)));

EARLY_UNLISTED_FUNCTIONS(EXPORT_UNLISTED)
