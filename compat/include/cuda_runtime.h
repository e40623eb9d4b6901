/* Replaces NVIDIA's header of this name in host code. It has exactly the overloads that NVIDIA's
   declares for a host compiler, since an extra one could change overload resolution. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include "cuda_runtime_api.h"
#include "cudart_lite_shim/makers.h"

#ifdef __cplusplus
#include "cudart_lite_shim/channel_overloads.h"
#include "cudart_lite_shim/kernel_overloads.h"
#include "cudart_lite_shim/memory_overloads.h"
#include "cudart_lite_shim/object_overloads.h"
#endif

#endif
