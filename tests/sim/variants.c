/* The variants that the real driver exports beside those that the runtime looks up. Programs that
   link the driver call them, and the driver front overrides them. */
#include "model.h"

#define DEFINE(name, body, ...)  \
    CUresult name(__VA_ARGS__) { \
        return body;             \
    }
#define OWN_STREAM (stream ? stream : CU_STREAM_PER_THREAD)

/* copies.c has these under names without the version. */
CUresult cuMemcpyHtoD_ptds(CUdeviceptr to, const void *from, size_t size);
CUresult cuMemcpyDtoH_ptds(void *to, CUdeviceptr from, size_t size);
CUresult cuMemcpy2DUnaligned_ptds(const CUDA_MEMCPY2D *rows);
CUresult cuMemcpy3D_ptds(const CUDA_MEMCPY3D *box);

DEFINE(cuMemcpyHtoD_v2_ptds, cuMemcpyHtoD_ptds(to, from, size), CUdeviceptr to, const void *from,
       size_t size)
DEFINE(cuMemcpyDtoH_v2_ptds, cuMemcpyDtoH_ptds(to, from, size), void *to, CUdeviceptr from,
       size_t size)
DEFINE(cuMemcpy2D_v2, cuMemcpy2DUnaligned(rows), const CUDA_MEMCPY2D *rows)
DEFINE(cuMemcpy2D_v2_ptds, cuMemcpy2DUnaligned_ptds(rows), const CUDA_MEMCPY2D *rows)
DEFINE(cuMemcpy2DUnaligned_v2_ptds, cuMemcpy2DUnaligned_ptds(rows), const CUDA_MEMCPY2D *rows)
DEFINE(cuMemcpy3D_v2_ptds, cuMemcpy3D_ptds(box), const CUDA_MEMCPY3D *box)

DEFINE(cuMemcpyAsync_ptsz, cuMemcpyAsync(to, from, size, OWN_STREAM), CUdeviceptr to,
       CUdeviceptr from, size_t size, CUstream stream)
DEFINE(cuMemcpyHtoDAsync_v2_ptsz, cuMemcpyHtoDAsync(to, from, size, OWN_STREAM), CUdeviceptr to,
       const void *from, size_t size, CUstream stream)
DEFINE(cuMemcpyDtoHAsync_v2_ptsz, cuMemcpyDtoHAsync(to, from, size, OWN_STREAM), void *to,
       CUdeviceptr from, size_t size, CUstream stream)
DEFINE(cuMemcpy2DAsync_v2_ptsz, cuMemcpy2DAsync(rows, OWN_STREAM), const CUDA_MEMCPY2D *rows,
       CUstream stream)
DEFINE(cuMemcpy3DAsync_v2_ptsz, cuMemcpy3DAsync(box, OWN_STREAM), const CUDA_MEMCPY3D *box,
       CUstream stream)
DEFINE(cuMemFreeAsync_ptsz, cuMemFreeAsync(memory, OWN_STREAM), CUdeviceptr memory, CUstream stream)
DEFINE(cuMemAllocAsync_ptsz, cuMemAllocAsync(memory, size, OWN_STREAM), CUdeviceptr *memory,
       size_t size, CUstream stream)
DEFINE(cuStreamSynchronize_ptsz, cuStreamSynchronize(OWN_STREAM), CUstream stream)
DEFINE(cuStreamBeginCapture_v2_ptsz, cuStreamBeginCapture(OWN_STREAM, mode), CUstream stream,
       CUstreamCaptureMode mode)

#undef cuGetProcAddress
DEFINE(cuGetProcAddress, cuGetProcAddress_v2(name, address, version, flags, NULL), const char *name,
       void **address, int version, cuuint64_t flags)
