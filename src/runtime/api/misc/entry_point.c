/* Looks up driver functions for programs that do not link the driver. */
#include "runtime/api/entry.h"
#include "runtime/version.h"

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function,
                                             unsigned int version, unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *status) {
    LOGGED(cudaGetDriverEntryPointByVersion, name, function, version, flags, status);
    CHECK(runtime_init());
    REQUIRE(name && function && (int)version <= driver.version);
    return finish(driver.cuGetProcAddress(name, function, (int)version, flags,
                                          (CUdriverProcAddressQueryResult *)status));
}

static unsigned default_version(void) {
    runtime_init();
    const int wanted = followed_version();
    return (unsigned)(driver.version < wanted ? driver.version : wanted);
}

cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *status) {
    LOGGED(cudaGetDriverEntryPoint, name, function, flags, status);
    return cudaGetDriverEntryPointByVersion(name, function, default_version(), flags, status);
}

/* These per-thread variants take no stream. They change which variant is looked up by default. */
__typeof__(cudaGetDriverEntryPointByVersion) cudaGetDriverEntryPointByVersion_ptsz;
__typeof__(cudaGetDriverEntryPoint) cudaGetDriverEntryPoint_ptsz;

cudaError_t cudaGetDriverEntryPointByVersion_ptsz(const char *name, void **function,
                                                  unsigned int version, unsigned long long flags,
                                                  enum cudaDriverEntryPointQueryResult *status) {
    LOGGED_AS(cudaGetDriverEntryPointByVersion, cudaGetDriverEntryPointByVersion_ptsz, name,
              function, version, flags, status);
    return cudaGetDriverEntryPointByVersion(
        name, function, version, flags ? flags : cudaEnablePerThreadDefaultStream, status);
}

cudaError_t cudaGetDriverEntryPoint_ptsz(const char *name, void **function,
                                         unsigned long long flags,
                                         enum cudaDriverEntryPointQueryResult *status) {
    LOGGED_AS(cudaGetDriverEntryPoint, cudaGetDriverEntryPoint_ptsz, name, function, flags, status);
    return cudaGetDriverEntryPointByVersion_ptsz(name, function, default_version(), flags, status);
}

/* The tables are the driver's own, and private to NVIDIA's libraries. */
cudaError_t cudaGetExportTable(const void **table, const cudaUUID_t *id) {
    LOGGED(cudaGetExportTable, table, id);
    REQUIRE(table && id);
    *table = NULL;
    if (runtime_init() != 0)
        return finish(cudaErrorUnknown);
    return finish(driver.cuGetExportTable(table, id));
}
