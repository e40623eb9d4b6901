/* Advice about managed memory, with a device's number for the location. */
#include "api/forward.h"

FORWARD(cudaMemAdvise, NEEDS_CONTEXT, cuMemAdvise_v8000, (const void *, memory, CUdeviceptr),
        (size_t, size), (enum cudaMemoryAdvise, advice, CUmem_advise), (int, device))

FORWARD_WITH_PTSZ(cudaMemPrefetchAsync, cudaMemPrefetchAsync_ptsz, NEEDS_CONTEXT,
                  cuMemPrefetchAsync_v8000, (const void *, memory, CUdeviceptr), (size_t, size),
                  (int, device), (cudaStream_t, stream))
