/* The driver's log of errors. */
#include "api/entry.h"

cudaError_t cudaLogsRegisterCallback(cudaLogsCallback_t function, void *data,
                                     cudaLogsCallbackHandle *handle) {
    LOGGED(cudaLogsRegisterCallback, function, data, handle);
    CHECK(enter_context());
    return finish(driver.cuLogsRegisterCallback((CUlogsCallback)function, data, handle));
}

cudaError_t cudaLogsUnregisterCallback(cudaLogsCallbackHandle handle) {
    LOGGED(cudaLogsUnregisterCallback, handle);
    CHECK(enter_context());
    return finish(driver.cuLogsUnregisterCallback(handle));
}

cudaError_t cudaLogsCurrent(cudaLogIterator *position, unsigned int flags) {
    LOGGED(cudaLogsCurrent, position, flags);
    CHECK(enter_context());
    return finish(driver.cuLogsCurrent(position, flags));
}

cudaError_t cudaLogsDumpToFile(cudaLogIterator *position, const char *path, unsigned int flags) {
    LOGGED(cudaLogsDumpToFile, position, path, flags);
    CHECK(enter_context());
    return finish(driver.cuLogsDumpToFile(position, path, flags));
}

cudaError_t cudaLogsDumpToMemory(cudaLogIterator *position, char *buffer, size_t *size,
                                 unsigned int flags) {
    LOGGED(cudaLogsDumpToMemory, position, buffer, size, flags);
    CHECK(enter_context());
    return finish(driver.cuLogsDumpToMemory(position, buffer, size, flags));
}
