/* Stands in for NVIDIA's header of this name, in host code. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#include "cudart_lite_shim/vector_types.h"

#include <cuda_runtime_compat.h>
#include <limits.h>

/* Code shared between host and device uses these qualifiers, which mean nothing on the host. */
#ifndef __host__
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

#endif
