/* What cudart-lite offers beyond the CUDA runtime API.

   A program that links to one of these loads only on cudart-lite. To run on NVIDIA's runtime as
   well, look them up with dlsym. None of them changes the thread's last error. */
#ifndef CUDART_LITE_H
#define CUDART_LITE_H

/* Works after NVIDIA's headers too. */
#ifndef CUDART_VERSION
#include "cuda_runtime_compat.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Lets `device` reach the memory of `peer`, or stops it; the other direction is separate.
   Succeeds if access is already as asked, and leaves the thread's device and context alone.
   Enabling starts both devices, or fails with cudaErrorPeerAccessUnsupported and starts neither. */
cudaError_t cudartLiteSetPeerAccess(int device, int peer, int enabled);

/* Reads a process-wide counter, such as "ring.copies"; the docs list them by topic.
   An unknown name gives cudaErrorInvalidValue. */
cudaError_t cudartLiteGetCounter(const char *name, unsigned long long *value);

/* Starts the runtime if need be. Gives null if that worked; else the cause in words, with its fix.
   The text is for people, may change between releases, and stays valid. */
const char *cudartLiteExplainStart(void);

#ifdef __cplusplus
}
#endif

#endif
