/* The recorder's layer, which stands before the hooks and the driver. */
#include "recorder/call.h"
#include "recorder/record.h"

static AnyFunction beneath[ROW_COUNT];

#define WATCH(symbol, version, when, watch, ...) {.role = UNBRACKETED watch},
static const Watch WATCHES[] = {LISTED_FUNCTIONS(WATCH)};

/* NOLINTBEGIN(bugprone-macro-parentheses): lists of parameters cannot be bracketed again */
#define DEFINE(symbol, version, when, fields, parameters, arguments, as_words)     \
    static CUresult watched_##symbol parameters {                                  \
        if (!is_recording())                                                       \
            return ((Type_##symbol *)beneath[ROW_##symbol])arguments;              \
        Call call = {.row = ROW_##symbol,                                          \
                     .watch = &WATCHES[ROW_##symbol],                              \
                     .words = (const Word[]){UNBRACKETED as_words}};               \
        begin_call(&call);                                                         \
        return end_call(&call, ((Type_##symbol *)beneath[ROW_##symbol])arguments); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
LISTED_FUNCTIONS(DEFINE)

#define WATCHER(symbol, ...) (AnyFunction) watched_##symbol,

void add_recording_layer(void) {
    static const AnyFunction WATCHERS[] = {LISTED_FUNCTIONS(WATCHER)};
    find_queries();
    for (Row row = 0; row < ROW_COUNT; row++) {
        beneath[row] = offered_functions[row];
        if (beneath[row] && WATCHES[row].role != UNWATCHED)
            offered_functions[row] = WATCHERS[row];
    }
}

RECORDED_FUNCTIONS(EXPORT)
