/* Memory and events shared between processes. */
#include "runtime/api/forward.h"
#include "runtime/cache/cache.h"

#include <string.h>

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *memory) {
    LOGGED(cudaIpcGetMemHandle, handle, memory);
    CHECK(enter_context());
    REQUIRE(handle);
    REQUIRE(!cache_holds(memory));
    /* Another process may keep it mapped after we free it. */
    cache_disown(memory);
    return finish(driver.cuIpcGetMemHandle((CUipcMemHandle *)handle, (CUdeviceptr)memory));
}

cudaError_t cudaIpcOpenMemHandle(void **memory, cudaIpcMemHandle_t handle, unsigned int flags) {
    LOGGED(cudaIpcOpenMemHandle, memory, handle, flags);
    CUipcMemHandle driver_handle;
    memcpy(&driver_handle, &handle, sizeof driver_handle);
    CHECK(enter_context());
    return finish(driver.cuIpcOpenMemHandle((CUdeviceptr *)memory, driver_handle, flags));
}

FORWARD(cudaIpcCloseMemHandle, NEEDS_CONTEXT, cuIpcCloseMemHandle, (void *, memory, CUdeviceptr))

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event) {
    LOGGED(cudaIpcGetEventHandle, handle, event);
    CHECK(enter_context());
    REQUIRE(handle);
    return finish(driver.cuIpcGetEventHandle((CUipcEventHandle *)handle, event));
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle) {
    LOGGED(cudaIpcOpenEventHandle, event, handle);
    CUipcEventHandle driver_handle;
    memcpy(&driver_handle, &handle, sizeof driver_handle);
    CHECK(enter_context());
    return finish(driver.cuIpcOpenEventHandle(event, driver_handle));
}
