/* The vector types, such as float4. */
#ifndef CUDART_LITE_SHIM_VECTOR_TYPES_H
#define CUDART_LITE_SHIM_VECTOR_TYPES_H

/* uint3 is left out because the API header already defines it. */
#define CUDART_LITE_VECTORS_BUT_3(X) X(uint, unsigned int)
#define CUDART_LITE_NARROW_VECTORS(X) \
    X(char, signed char)              \
    X(uchar, unsigned char) X(short, short) X(ushort, unsigned short) X(int, int) X(float, float)
#define CUDART_LITE_WIDE_VECTORS(X) \
    X(long, long)                   \
    X(ulong, unsigned long)         \
    X(longlong, long long) X(ulonglong, unsigned long long) X(double, double)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names. */
#define CUDART_LITE_VECTOR(name, alignment, element, ...)     \
    typedef struct __attribute__((aligned(alignment))) name { \
        element __VA_ARGS__;                                  \
    } name;
#define CUDART_LITE_1_2_4(prefix, element)                                                       \
    CUDART_LITE_VECTOR(prefix##1, sizeof(element), element, x)                                   \
    CUDART_LITE_VECTOR(prefix##2, 2 * sizeof(element), element, x, y)                            \
    CUDART_LITE_VECTOR(prefix##4, sizeof(element) < 4 ? 4 * sizeof(element) : 16, element, x, y, \
                       z, w)
#define CUDART_LITE_NARROW(prefix, element) \
    CUDART_LITE_1_2_4(prefix, element)      \
    CUDART_LITE_VECTOR(prefix##3, sizeof(element), element, x, y, z)
#define CUDART_LITE_WIDE(prefix, element)                      \
    CUDART_LITE_NARROW(prefix, element)                        \
    CUDART_LITE_VECTOR(prefix##4_16a, 16, element, x, y, z, w) \
    CUDART_LITE_VECTOR(prefix##4_32a, 32, element, x, y, z, w)
/* NOLINTEND(bugprone-macro-parentheses) */

CUDART_LITE_VECTORS_BUT_3(CUDART_LITE_1_2_4)
CUDART_LITE_NARROW_VECTORS(CUDART_LITE_NARROW)
CUDART_LITE_WIDE_VECTORS(CUDART_LITE_WIDE)

#endif
