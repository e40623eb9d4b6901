#include "runtime/version.h"
#include "runtime/api/entry.h"

cudaError_t cudaRuntimeGetVersion(int *version) {
    LOGGED(cudaRuntimeGetVersion, version);
    REQUIRE(version);
    *version = reported_version();
    return cudaSuccess;
}

/* Succeeds without a usable driver, so that a program can report the version. */
cudaError_t cudaDriverGetVersion(int *version) {
    LOGGED(cudaDriverGetVersion, version);
    runtime_init();
    REQUIRE(version);
    *version = driver.version;
    return cudaSuccess;
}
