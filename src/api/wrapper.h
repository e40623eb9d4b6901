/* Wraps a call, so that it can be logged, or repeated after the allocation cache is emptied. */
#ifndef API_WRAPPER_H
#define API_WRAPPER_H

#include "api/parameters.h"
#include "observe/call_record.h"
#include "observe/log.h"

/* The first line of an entry point: LOGGED(its name, its parameters). With the log and the cache
   off, it tests one flag. Otherwise the function calls itself and examines the result. The inner
   call is not wrapped again, and nor is any call that it makes. */
#define LOGGED(name, ...) LOGGED_AS(name, name, __VA_ARGS__)
#define LOGGED_AS(logged_name, function, ...)                                                 \
    WRAP(ID_OF(logged_name), function(__VA_ARGS__), KINDS(__VA_ARGS__), AS_TEXT(__VA_ARGS__), \
         __VA_ARGS__)
#define LOGGED_WITHOUT_ARGUMENTS(name) WRAP(ID_OF(name), name(), 0, "")

#define WRAP(id, call, ...)                                       \
    if (WRAPS(id, __builtin_return_address(0))) {                 \
        int wrapped_result = REPEAT_CALL;                         \
        while (wrapped_result == REPEAT_CALL)                     \
            wrapped_result = end_wrapped_call(call, __VA_ARGS__); \
        return (cudaError_t)wrapped_result;                       \
    }                                                             \
    (void)0
#define WRAPS(id, caller)                                                                   \
    (__builtin_expect(atomic_load_explicit(&calls_are_wrapped, memory_order_relaxed), 0) && \
     begin_wrapped_call(id, caller))

/* The macros that use this expand the name first, because in CUDA 12 it may be a macro. */
#define ID_OF(name) CALL_##name

/* clang-format off */
#define KIND(value) _Generic((value), \
    int: ARGUMENT_INT, unsigned: ARGUMENT_UNSIGNED, \
    unsigned long: ARGUMENT_SIZE, unsigned long long: ARGUMENT_SIZE, const char *: ARGUMENT_TEXT, \
    dim3: ARGUMENT_DIM3, struct cudaExtent: ARGUMENT_EXTENT, \
    struct cudaPitchedPtr: ARGUMENT_PITCHED, struct cudaMemLocation: ARGUMENT_LOCATION, \
    cudaIpcMemHandle_t: ARGUMENT_MEMORY_HANDLE, cudaIpcEventHandle_t: ARGUMENT_EVENT_HANDLE, \
    cudaEglFrame: ARGUMENT_FRAME, float: NO_ARGUMENT, default: ARGUMENT_POINTER)

/* No entry point takes a float, so floats pad the list. */
#define KINDS(...) KINDS_OF_TEN(__VA_ARGS__, 0.F, 0.F, 0.F, 0.F, 0.F, 0.F, 0.F, 0.F, 0.F, 0.F)
#define KINDS_OF_TEN(a, b, c, d, e, f, g, h, i, j, ...) \
    (KIND_AT(a, 0) | KIND_AT(b, 1) | KIND_AT(c, 2) | KIND_AT(d, 3) | KIND_AT(e, 4) | \
     KIND_AT(f, 5) | KIND_AT(g, 6) | KIND_AT(h, 7) | KIND_AT(i, 8) | KIND_AT(j, 9))
#define KIND_AT(value, place) ((ArgumentKinds)KIND(value) << (place) * ARGUMENT_KIND_BITS)
/* clang-format on */

enum {
    REPEAT_CALL = -1
};

/* Returns false if the thread is in a wrapped call already. */
INTERNAL __attribute__((cold)) bool begin_wrapped_call(CallId id, const void *caller);
/* Both return the call's final result, or REPEAT_CALL. The first takes the call's arguments, and
   the second a record that holds them and the result. */
INTERNAL int end_wrapped_call(cudaError_t result, ArgumentKinds kinds, const char *parameter_names,
                              ...);
int end_recorded_call(CallRecord *call);

#endif
