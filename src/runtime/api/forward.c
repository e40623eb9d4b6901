#include "runtime/api/forward.h"

static Status call_driver(const Forwarder *row, const Word *words) {
    AnyFunction function = NULL;
    memcpy((void *)&function, (const char *)&driver + row->function, sizeof function);
    return call_with_words(function, words);
}

static cudaError_t run(const Forwarder *row, const Word *words) {
    RETURN_WITH(row->needs, call_driver(row, words));
}

cudaError_t forward(const Forwarder *row, const void *caller, ...) {
    CallRecord call = {.kinds = row->kinds, .parameter_names = (const char *)(row + 1)};
    Word *word = call.words;
    va_list arguments;
    va_start(arguments, caller);
    for (ArgumentKinds left = row->kinds; left; left >>= ARGUMENT_KIND_BITS)
        *word++ = va_arg(arguments, Word);
    va_end(arguments);
    if (!WRAPS((CallId)row->id, caller))
        return run(row, call.words);
    do
        call.result = run(row, call.words);
    while (end_recorded_call(&call) == REPEAT_CALL);
    return call.result;
}
