/* One call of the API as plain numbers. Making a record is cheap; text is made from it later. */
#ifndef OBSERVE_CALL_RECORD_H
#define OBSERVE_CALL_RECORD_H

#include "driver/driver.h"
#include "every_call.h"
#include "observe/logged_enums.h"

#include <stdarg.h>
#include <stdint.h>

/* The build makes EVERY_CALL from exports.map. A _ptsz variant has its plain function's id. */
#define CALL_ID(name) CALL_##name,
typedef enum {
    NO_CALL,
    EVERY_CALL(CALL_ID)
} CallId;

#define ENUM_KIND(name, unused) ARGUMENT_##name,
typedef enum {
    NO_ARGUMENT,
    ARGUMENT_POINTER,
    ARGUMENT_TEXT,
    /* Pointers through which the call may return something. */
    ARGUMENT_TO_POINTER,
    ARGUMENT_TO_SIZE,
    ARGUMENT_TO_INT,
    ARGUMENT_TO_FLOAT,
    ARGUMENT_INT,
    ARGUMENT_SIZE,
    ARGUMENT_UNSIGNED,
    EVERY_LOGGED_ENUM(ENUM_KIND, unused)
    /* The rest are structs, and have this bit. */
    ARGUMENT_DIM3 = 32,
    ARGUMENT_EXTENT,
    ARGUMENT_PITCHED,
    ARGUMENT_LOCATION,
    ARGUMENT_MEMORY_HANDLE,
    ARGUMENT_EVENT_HANDLE,
    ARGUMENT_FRAME,
    ARGUMENT_UNKNOWN = 48
} ArgumentKind;

/* The kinds of a call's arguments, with the first in the lowest bits. */
typedef unsigned long long ArgumentKinds;
typedef uint64_t Word;

enum {
    ARGUMENT_KIND_BITS = 6,
    MOST_ARGUMENT_WORDS = 10
};

#define IN_EACH_KIND(bits) ((bits) * 0x41041041041041ULL)
/* The log would read such an argument wrongly. */
#define REQUIRE_KNOWN_KINDS(kinds)                                                            \
    _Static_assert(                                                                           \
        !((ArgumentKinds)(kinds) & (ArgumentKinds)(kinds) * 2 & IN_EACH_KIND(ARGUMENT_DIM3)), \
        "add this parameter's type to KIND")

static inline ArgumentKind first_kind(ArgumentKinds kinds) {
    return (ArgumentKind)(kinds % (1 << ARGUMENT_KIND_BITS));
}

typedef struct {
    CallId id;
    cudaError_t result;
    const void *caller;
    int64_t start_ns, end_ns;
    const char *parameter_names; /* separated by commas */
    ArgumentKinds kinds;
    Word words[MOST_ARGUMENT_WORDS]; /* one for each argument, or for each field of a struct */
} CallRecord;

const char *call_name(CallId id);
/* Fills the record's words from arguments of its kinds. */
void record_arguments(CallRecord *record, va_list *arguments);
bool call_has_failed(CallId id, cudaError_t result);

#endif
