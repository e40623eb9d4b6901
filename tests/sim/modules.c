/* The calls with which CuPy and others load code. A module is no more than its code, and nothing
 * can be linked. */
#include "model.h"

CUresult cuModuleLoadData(CUmodule *module, const void *code) {
    ENTER_CONTEXT();
    VALID(module && code);
    *module = (CUmodule)code;
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
    ENTER_CONTEXT();
    VALID(module);
    return CUDA_SUCCESS;
}

/* They exist, so that a program that links them starts. */
#define REFUSED(symbol)                              \
    CUresult refuse_##symbol(void) __asm__(#symbol); \
    CUresult refuse_##symbol(void) {                 \
        return CUDA_ERROR_NOT_SUPPORTED;             \
    }

REFUSED(cuFuncSetAttribute)
REFUSED(cuLinkAddData_v2)
REFUSED(cuLinkAddFile_v2)
REFUSED(cuLinkComplete)
REFUSED(cuLinkCreate_v2)
REFUSED(cuLinkDestroy)
REFUSED(cuModuleGetFunction)
REFUSED(cuModuleGetGlobal_v2)
REFUSED(cuModuleLoad)
REFUSED(cuOccupancyMaxActiveBlocksPerMultiprocessor)
REFUSED(cuOccupancyMaxPotentialBlockSize)

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device) {
    return cuCtxCreate(context, NULL, flags, device);
}
