/* Logs an entry point's arguments, result and caller. */
#ifndef API_CALL_LOG_H
#define API_CALL_LOG_H

#include "api/out_of_memory.h"
#include "driver/driver.h"
#include "observe/log.h"

/* The first line of an entry point: LOGGED(its name, its parameters). With the log and the cache
   off it is one test. Else the function calls itself, and the inner call, like any that it makes,
   goes straight on. */
#define LOGGED(...) LOGGED_EXPANDED(__VA_ARGS__)
#define LOGGED_EXPANDED(name, ...) \
    WRAP_CALL(#name " " #__VA_ARGS__, name(__VA_ARGS__), KINDS(__VA_ARGS__), __VA_ARGS__)
#define LOGGED_WITHOUT_ARGUMENTS(name) WRAP_CALL(#name, name(), 0)
#define WRAP_CALL(signature, call, ...)                              \
    if (BEGINS_LOGGING(signature)) {                                 \
        int inner_result = REPEAT_CALL;                              \
        while (inner_result == REPEAT_CALL)                          \
            inner_result = make_room_if_needed(call);                \
        return call_log_end((cudaError_t)inner_result, __VA_ARGS__); \
    }                                                                \
    (void)0
#define BEGINS_LOGGING(signature)                                                          \
    __builtin_expect(atomic_load_explicit(&calls_are_wrapped, memory_order_relaxed), 0) && \
        call_log_begin(signature, __builtin_return_address(0))

typedef enum {
    ARGUMENT_POINTER = 1,
    ARGUMENT_INT,
    ARGUMENT_UNSIGNED,
    ARGUMENT_SIZE,
    ARGUMENT_TEXT,
    ARGUMENT_DIM3,
    ARGUMENT_EXTENT,
    ARGUMENT_PITCHED,
    ARGUMENT_LOCATION,
    ARGUMENT_MEMORY_HANDLE,
    ARGUMENT_EVENT_HANDLE,
    ARGUMENT_FRAME,
    ARGUMENT_KIND_BITS = 4
} ArgumentKind;

/* clang-format off */
#define KIND(value) _Generic((value), \
    int: ARGUMENT_INT, unsigned: ARGUMENT_UNSIGNED, \
    unsigned long: ARGUMENT_SIZE, unsigned long long: ARGUMENT_SIZE, const char *: ARGUMENT_TEXT, \
    dim3: ARGUMENT_DIM3, struct cudaExtent: ARGUMENT_EXTENT, \
    struct cudaPitchedPtr: ARGUMENT_PITCHED, struct cudaMemLocation: ARGUMENT_LOCATION, \
    cudaIpcMemHandle_t: ARGUMENT_MEMORY_HANDLE, cudaIpcEventHandle_t: ARGUMENT_EVENT_HANDLE, \
    cudaEglFrame: ARGUMENT_FRAME, default: ARGUMENT_POINTER)

/* The kinds of up to ten arguments, the first in the lowest bits. The padding's kinds are never read. */
#define KINDS(...) KINDS_OF_TEN(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define KINDS_OF_TEN(a, b, c, d, e, f, g, h, i, j, ...) \
    (KIND_AT(a, 0) | KIND_AT(b, 1) | KIND_AT(c, 2) | KIND_AT(d, 3) | KIND_AT(e, 4) | \
     KIND_AT(f, 5) | KIND_AT(g, 6) | KIND_AT(h, 7) | KIND_AT(i, 8) | KIND_AT(j, 9))
#define KIND_AT(value, place) ((unsigned long long)KIND(value) << (place) * ARGUMENT_KIND_BITS)
/* clang-format on */

bool call_has_failed(cudaError_t result);
/* Returns false if the thread is in a wrapped call already. */
__attribute__((cold)) bool call_log_begin(const char *signature, const void *caller);
cudaError_t call_log_end(cudaError_t result, unsigned long long kinds, ...);

#endif
