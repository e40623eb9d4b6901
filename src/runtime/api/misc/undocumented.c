#include "runtime/api/misc/undocumented.h"

#include "runtime/api/entry.h"

/* NVIDIA's returned NULL and wrote nothing, for every argument that was tried. */
void *__cudaGetProcAddress(void) {
    return NULL;
}

/* We cannot register this, and the fatbin's kernels might go wrong without it, so they must not
   run. */
static cudaError_t refuse_unit(void **fatbin) {
    registry_refuse((const void *)fatbin);
    return finish(cudaErrorNotSupported);
}

cudaError_t __cudaRegisterHostVar(void **fatbin) {
    return refuse_unit(fatbin);
}

cudaError_t __cudaRegisterUnifiedTable(void **fatbin) {
    return refuse_unit(fatbin);
}

static cudaError_t refuse_subgrids(void) {
    enum {
        FIRST_WITH_SUBGRIDS = 13030
    };
    CHECK(runtime_init());
    return finish(driver.version < FIRST_WITH_SUBGRIDS ? cudaErrorCallRequiresNewerDriver
                                                       : cudaErrorNotSupported);
}

cudaError_t cudaSubgridCreate(void) {
    LOGGED_WITHOUT_ARGUMENTS(cudaSubgridCreate);
    return refuse_subgrids();
}

cudaError_t cudaSubgridWorkerGridCreate(void) {
    LOGGED_WITHOUT_ARGUMENTS(cudaSubgridWorkerGridCreate);
    return refuse_subgrids();
}

cudaError_t cudaSubgridWorksetCreate(void) {
    LOGGED_WITHOUT_ARGUMENTS(cudaSubgridWorksetCreate);
    return refuse_subgrids();
}
