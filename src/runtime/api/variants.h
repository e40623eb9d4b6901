/* Defines a function together with its variants for the per-thread default stream. Parameters are
   listed as parameters.h describes. */
#ifndef API_VARIANTS_H
#define API_VARIANTS_H

#include "driver/ordering.h"
#include "runtime/api/entry.h"

/* The _ptsz variant takes a `stream` of 0 as the per-thread stream. It ends in a tail call, so the
   log shows the plain function, called from the program. */
#define DEFINE_PTSZ(name, name_ptsz, ...)              \
    __typeof__(name) name_ptsz;                        \
    cudaError_t name_ptsz(DECLARATIONS(__VA_ARGS__)) { \
        stream = per_thread(stream);                   \
        return name(NAMES_OF(__VA_ARGS__));            \
    }

/* Defines a function and its _ptsz variant. The function's body follows, without LOGGED. */
#define DEFINE_WITH_PTSZ(name, name_ptsz, ...)                        \
    static inline cudaError_t name##_body(DECLARATIONS(__VA_ARGS__)); \
    cudaError_t name(DECLARATIONS(__VA_ARGS__)) {                     \
        LOGGED(name, NAMES_OF(__VA_ARGS__));                          \
        return name##_body(NAMES_OF(__VA_ARGS__));                    \
    }                                                                 \
    DEFINE_PTSZ(name, name_ptsz, __VA_ARGS__)                         \
    static inline cudaError_t name##_body(DECLARATIONS(__VA_ARGS__))

/* Defines a blocking copy or memset and its _ptds variant. `call` does the work, and finds the
   stream in the variable `ordering`. */
#define DEFINE_BLOCKING(name, name_ptds, call, ...)                                \
    static cudaError_t name##_body(DECLARATIONS(__VA_ARGS__), Ordering ordering) { \
        return finish(call);                                                       \
    }                                                                              \
    cudaError_t name(DECLARATIONS(__VA_ARGS__)) {                                  \
        LOGGED(name, NAMES_OF(__VA_ARGS__));                                       \
        return name##_body(NAMES_OF(__VA_ARGS__), BLOCKING_LEGACY);                \
    }                                                                              \
    __typeof__(name) name_ptds;                                                    \
    cudaError_t name_ptds(DECLARATIONS(__VA_ARGS__)) {                             \
        LOGGED(name_ptds, NAMES_OF(__VA_ARGS__));                                  \
        return name##_body(NAMES_OF(__VA_ARGS__), BLOCKING_PER_THREAD);            \
    }

/* The same, with the asynchronous form, which adds a stream, and that form's _ptsz variant. */
#define DEFINE_BLOCKING_AND_ASYNC(name, name_ptds, async, async_ptsz, call, ...) \
    DEFINE_BLOCKING(name, name_ptds, call, __VA_ARGS__)                          \
    cudaError_t async(DECLARATIONS(__VA_ARGS__), cudaStream_t stream) {          \
        LOGGED(async, NAMES_OF(__VA_ARGS__), stream);                            \
        return name##_body(NAMES_OF(__VA_ARGS__), ASYNC_ON(stream));             \
    }                                                                            \
    DEFINE_PTSZ(async, async_ptsz, __VA_ARGS__, (cudaStream_t, stream))

#endif
