/* Exports that no public header declares. Their parameters are unknown, so none is dereferenced. */
#ifndef MISC_UNDOCUMENTED_H
#define MISC_UNDOCUMENTED_H

#include "cuda_runtime_compat.h"

void *__cudaGetProcAddress(void);
cudaError_t __cudaRegisterHostVar(void **fatbin);
cudaError_t __cudaRegisterUnifiedTable(void **fatbin);
cudaError_t cudaSubgridCreate(void);
cudaError_t cudaSubgridWorkerGridCreate(void);
cudaError_t cudaSubgridWorksetCreate(void);

#endif
