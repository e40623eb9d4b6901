/* External semaphores, with the first form of their parameters. */
#include "runtime/api/variants.h"

#include <stdlib.h>

#undef cudaSignalExternalSemaphoresAsync
#undef cudaWaitExternalSemaphoresAsync

/* The later parameters are these with reserved words after `params`, and again after `flags`. */
#define WITH_SHORT_PARAMETERS(name, name_ptsz, Parameters)                            \
    cudaError_t name(const cudaExternalSemaphore_t *, const struct Parameters##_v1 *, \
                     unsigned int, cudaStream_t);                                     \
    DEFINE_WITH_PTSZ(name, name_ptsz, (const cudaExternalSemaphore_t *, semaphores),  \
                     (const struct Parameters##_v1 *, given), (unsigned int, count),  \
                     (cudaStream_t, stream)) {                                        \
        CHECK(runtime_init());                                                        \
        REQUIRE(given && count > 0);                                                  \
        struct Parameters *widened = calloc(count, sizeof *widened);                  \
        CHECK(widened ? cudaSuccess : cudaErrorMemoryAllocation);                     \
        for (unsigned i = 0; i < count; i++) {                                        \
            COPY_UP_TO_RESERVED(widened[i].params, &given[i].params);                 \
            widened[i].flags = given[i].flags;                                        \
        }                                                                             \
        const cudaError_t result = name##_v2(semaphores, widened, count, stream);     \
        free(widened);                                                                \
        return result;                                                                \
    }

WITH_SHORT_PARAMETERS(cudaSignalExternalSemaphoresAsync, cudaSignalExternalSemaphoresAsync_ptsz,
                      cudaExternalSemaphoreSignalParams)
WITH_SHORT_PARAMETERS(cudaWaitExternalSemaphoresAsync, cudaWaitExternalSemaphoresAsync_ptsz,
                      cudaExternalSemaphoreWaitParams)
