/* The CUDA runtime API as cudart-lite exports it, for C and C++. It needs none of NVIDIA's headers,
   and must not be mixed with NVIDIA's runtime headers; the driver's cuda.h is fine.
   It declares CUDA 13, or 12 with -DCUDA_COMPAT_MAJOR=12. */
#ifndef CUDA_RUNTIME_COMPAT_H
#define CUDA_RUNTIME_COMPAT_H

#include "cuda_runtime_compat/array.h"
#include "cuda_runtime_compat/base.h"
#include "cuda_runtime_compat/copy.h"
#include "cuda_runtime_compat/device.h"
#include "cuda_runtime_compat/error.h"
#include "cuda_runtime_compat/execution.h"
#include "cuda_runtime_compat/external.h"
#include "cuda_runtime_compat/graph.h"
#include "cuda_runtime_compat/graph_node.h"
#include "cuda_runtime_compat/graphics.h"
#include "cuda_runtime_compat/launch.h"
#include "cuda_runtime_compat/memory.h"
#include "cuda_runtime_compat/stream.h"
#include "cuda_runtime_compat/texture.h"

#if CUDART_VERSION < 13000
#include "cuda_runtime_compat/cuda12.h"
#endif

#endif
