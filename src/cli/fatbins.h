/* Which GPUs the kernels in a file were built for. */
#ifndef CLI_FATBINS_H
#define CLI_FATBINS_H

#include "cli/elf_file.h"

typedef struct {
    int capability;     /* such as 90 */
    int driver_version; /* such as 13000 */
} Target;

typedef struct {
    List built_for; /* of the kernels that do not fit, such as sm_90a and compute_75 */
    bool fits;      /* true also if the file has no kernels */
    bool has_some_that_fit;
    int ptx_needs; /* if not 0, a driver of this version could compile its PTX for the target */
} KernelFit;

KernelFit fit_of_kernels(const ElfFile *file, Target target);
/* Says what the file was built for, and how to rebuild it. */
const char *explain_misfit(KernelFit fit, Target target);
const char *nvcc_flag_for(Target target);

/* True for cuBLAS and the like, by its file name. */
bool is_nvidias_library(const char *path);

#endif
