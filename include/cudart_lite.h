/* What cudart-lite offers beyond the CUDA runtime API.

   A program that links to one of these loads only on cudart-lite. To run on NVIDIA's runtime as
   well, look them up with dlsym. None of them changes the thread's last error. */
#ifndef CUDART_LITE_H
#define CUDART_LITE_H

/* This header may also be included after NVIDIA's headers. */
#ifndef CUDART_VERSION
#include "cuda_runtime_compat.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Enables or disables access from `device` to the memory of `peer`, in that direction only.
   Succeeds if access is already in that state, and does not change the thread's device or context.
   Enabling initialises both devices, or fails with cudaErrorPeerAccessUnsupported and initialises
   neither. */
cudaError_t cudartLiteSetPeerAccess(int device, int peer, int enabled);

/* Reads a process-wide counter, such as "ring.copies"; the docs list them by topic. Returns
   cudaErrorInvalidValue for an unknown name. */
cudaError_t cudartLiteGetCounter(const char *name, unsigned long long *value);

/* Initialises the runtime if needed. Returns NULL on success, or a message with the cause and its
   fix. The message is meant for people, may change between releases, and stays valid. */
const char *cudartLiteExplainStart(void);

#ifdef __cplusplus
}
#endif

#endif
