/* Wraps a call, so that it can be logged, reported, or repeated after the allocation cache is
   emptied. */
#ifndef API_WRAPPER_H
#define API_WRAPPER_H

#include "driver/parameters.h"
#include "observe/call_record.h"
#include "observe/log.h"

/* The first line of an entry point: LOGGED(its name, its parameters). With none of those
   on, it tests one flag. Otherwise the function calls itself and examines the result. The inner
   call is not wrapped again, and nor is any call that it makes. */
#define LOGGED(name, ...) LOGGED_AS(name, name, __VA_ARGS__)
#define LOGGED_AS(logged_name, function, ...)                                                 \
    WRAP(ID_OF(logged_name), function(__VA_ARGS__), KINDS(__VA_ARGS__), AS_TEXT(__VA_ARGS__), \
         __VA_ARGS__)
#define LOGGED_WITHOUT_ARGUMENTS(name) WRAP(ID_OF(name), name(), 0, "")

#define WRAP(id, call, kinds, ...)                                       \
    REQUIRE_KNOWN_KINDS(kinds);                                          \
    if (WRAPS(id, __builtin_return_address(0))) {                        \
        int wrapped_result = REPEAT_CALL;                                \
        while (wrapped_result == REPEAT_CALL)                            \
            wrapped_result = end_wrapped_call(call, kinds, __VA_ARGS__); \
        return (cudaError_t)wrapped_result;                              \
    }                                                                    \
    (void)0
#define WRAPS(id, caller)                                                                   \
    (__builtin_expect(atomic_load_explicit(&calls_are_wrapped, memory_order_relaxed), 0) && \
     begin_wrapped_call(id, caller))

/* The macros that use this expand the name first, because in CUDA 12 it may be a macro. */
#define ID_OF(name) CALL_##name

/* clang-format off */
#define KIND(value) _Generic((value), \
    int: ARGUMENT_INT, unsigned: (0 EVERY_LOGGED_ENUM(ADD_IF_ENUM, value)) + ARGUMENT_UNSIGNED, \
    void **: ARGUMENT_TO_POINTER, cudaStream_t *: ARGUMENT_TO_POINTER, \
    cudaEvent_t *: ARGUMENT_TO_POINTER, cudaArray_t *: ARGUMENT_TO_POINTER, \
    cudaMipmappedArray_t *: ARGUMENT_TO_POINTER, cudaMemPool_t *: ARGUMENT_TO_POINTER, \
    cudaGraph_t *: ARGUMENT_TO_POINTER, cudaGraphExec_t *: ARGUMENT_TO_POINTER, \
    cudaGraphNode_t *: ARGUMENT_TO_POINTER, cudaLibrary_t *: ARGUMENT_TO_POINTER, \
    cudaKernel_t *: ARGUMENT_TO_POINTER, cudaFunction_t *: ARGUMENT_TO_POINTER, \
    unsigned long *: ARGUMENT_TO_SIZE, unsigned long long *: ARGUMENT_TO_SIZE, \
    int *: ARGUMENT_TO_INT, unsigned *: ARGUMENT_TO_INT, float *: ARGUMENT_TO_FLOAT, \
    unsigned long: ARGUMENT_SIZE, unsigned long long: ARGUMENT_SIZE, const char *: ARGUMENT_TEXT, \
    dim3: ARGUMENT_DIM3, struct cudaExtent: ARGUMENT_EXTENT, \
    struct cudaPitchedPtr: ARGUMENT_PITCHED, struct cudaMemLocation: ARGUMENT_LOCATION, \
    cudaIpcMemHandle_t: ARGUMENT_MEMORY_HANDLE, cudaIpcEventHandle_t: ARGUMENT_EVENT_HANDLE, \
    cudaEglFrame: ARGUMENT_FRAME, Padding: NO_ARGUMENT, \
    default: IS_POINTER(value) ? ARGUMENT_POINTER : ARGUMENT_UNKNOWN)
/* Plain unsigned is compatible with every such enum, but one enum is not with another. */
#define ADD_IF_ENUM(name, value) + (IS_ENUM(value, name) && !IS_ENUM(value, cudaError)) * (ARGUMENT_##name - ARGUMENT_UNSIGNED) /* NOLINT(bugprone-macro-parentheses) */
#define IS_ENUM(value, name) __builtin_types_compatible_p(__typeof__(value), enum name) /* NOLINT(bugprone-macro-parentheses) */
#define IS_POINTER(value) (__builtin_classify_type(value) == __builtin_classify_type((void *)0))

/* No entry point takes a long double. */
typedef long double Padding;
#define KINDS(...) KINDS_OF_TEN(__VA_ARGS__, 0.L, 0.L, 0.L, 0.L, 0.L, 0.L, 0.L, 0.L, 0.L, 0.L)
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
/* Takes the call's result and arguments. Returns its final result, or REPEAT_CALL. */
INTERNAL int end_wrapped_call(cudaError_t result, ArgumentKinds kinds, const char *parameter_names,
                              ...);

#endif
