#include "api/forward.h"

/* On x86-64 and aarch64, an integer or pointer is passed the same way whatever its type, and a
   function ignores arguments beyond its own. So one type of call serves every driver function. */
typedef CUresult TakesWords(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

static Status call_driver(const Forwarder *row, const Word *w) {
    TakesWords *function = NULL;
    memcpy((void *)&function, (const char *)&driver + row->function, sizeof function);
    return function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9]);
}

static cudaError_t run(const Forwarder *row, const Word *words) {
    RETURN_WITH(row->needs, call_driver(row, words));
}

cudaError_t forward(const Forwarder *row, const void *caller, ...) {
    CallRecord call = {.kinds = row->kinds, .parameter_names = row->parameter_names};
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
