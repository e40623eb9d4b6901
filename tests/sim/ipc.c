/* Handles can be made. There is no second process to open them in, so opening always fails. */
#include "model.h"

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address) {
    ENTER_CONTEXT();
    VALID(find_allocation(address));
    memset(handle, 1, sizeof *handle);
    return CUDA_SUCCESS;
}

CUresult cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event) {
    ENTER_CONTEXT();
    NEED(event && (event->flags & CU_EVENT_INTERPROCESS), INVALID_HANDLE);
    memset(handle, 1, sizeof *handle);
    return CUDA_SUCCESS;
}

CUresult cuIpcOpenMemHandle(CUdeviceptr *address, CUipcMemHandle handle, unsigned flags) {
    ENTER_CONTEXT();
    VALID(address && handle.reserved[0] && flags == CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
    return CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle) {
    ENTER_CONTEXT();
    NEED(event && handle.reserved[0], MAP_FAILED);
    return CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuIpcCloseMemHandle(CUdeviceptr address) {
    ENTER_CONTEXT();
    (void)address;
    return CUDA_ERROR_INVALID_VALUE;
}
