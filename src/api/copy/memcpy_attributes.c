/* Single copies that carry attributes. */
#include "api/forward.h"

FORWARD_WITH_PTSZ(cudaMemcpyWithAttributesAsync, cudaMemcpyWithAttributesAsync_ptsz, NEEDS_CONTEXT,
                  cuMemcpyWithAttributesAsync_v13020, (void *, to), (const void *, from),
                  (size_t, size), (struct cudaMemcpyAttributes *, attributes),
                  (cudaStream_t, stream))

FORWARD_WITH_PTSZ(cudaMemcpy3DWithAttributesAsync, cudaMemcpy3DWithAttributesAsync_ptsz,
                  NEEDS_CONTEXT, cuMemcpy3DWithAttributesAsync_v13020,
                  (struct cudaMemcpy3DBatchOp *, copy), (unsigned long long, flags),
                  (cudaStream_t, stream))
