/* The make_ functions, such as make_float4 and make_cudaExtent. */
#ifndef CUDART_LITE_SHIM_MAKERS_H
#define CUDART_LITE_SHIM_MAKERS_H

#include "vector_types.h"

#include <cuda_runtime_compat.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names. */
#define CUDART_LITE_MAKER(name, parameters, ...)           \
    static __inline__ struct name make_##name parameters { \
        struct name made = {__VA_ARGS__};                  \
        return made;                                       \
    }
#define CUDART_LITE_MAKER_4(name, T) CUDART_LITE_MAKER(name, (T x, T y, T z, T w), x, y, z, w)
#define CUDART_LITE_MAKERS(prefix, T)                      \
    CUDART_LITE_MAKER(prefix##1, (T x), x)                 \
    CUDART_LITE_MAKER(prefix##2, (T x, T y), x, y)         \
    CUDART_LITE_MAKER(prefix##3, (T x, T y, T z), x, y, z) \
    CUDART_LITE_MAKER_4(prefix##4, T)
#define CUDART_LITE_WIDE_MAKERS(prefix, T) \
    CUDART_LITE_MAKERS(prefix, T)          \
    CUDART_LITE_MAKER_4(prefix##4_16a, T)  \
    CUDART_LITE_MAKER_4(prefix##4_32a, T)
/* NOLINTEND(bugprone-macro-parentheses) */

CUDART_LITE_VECTORS_BUT_3(CUDART_LITE_MAKERS)
CUDART_LITE_NARROW_VECTORS(CUDART_LITE_MAKERS)
CUDART_LITE_WIDE_VECTORS(CUDART_LITE_WIDE_MAKERS)

CUDART_LITE_MAKER(cudaPos, (size_t x, size_t y, size_t z), x, y, z)
CUDART_LITE_MAKER(cudaExtent, (size_t width, size_t height, size_t depth), width, height, depth)
CUDART_LITE_MAKER(cudaPitchedPtr, (void *memory, size_t pitch, size_t width, size_t height), memory,
                  pitch, width, height)

#endif
