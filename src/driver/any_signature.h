/* A signature through which a call of any driver function can be passed on. The arguments that the
   caller did not give are junk, which the function does not read. A wrapper that adds
   arguments makes them `double`: the others then stay where they are, and its call is a jump. */
#ifndef DRIVER_ANY_SIGNATURE_H
#define DRIVER_ANY_SIGNATURE_H

#include <cuda.h>
#include <stdint.h>

/* clang-format off */
#define ANY_PARAMETERS \
    uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g, uint64_t h, \
    uint64_t i, uint64_t j, uint64_t k, uint64_t l, uint64_t m, uint64_t n, uint64_t o, uint64_t p, \
    uint64_t q, uint64_t r, uint64_t s, uint64_t t, double x, double y
#define ANY_ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, x, y
/* clang-format on */

typedef CUresult AnySignature(ANY_PARAMETERS);

#endif
