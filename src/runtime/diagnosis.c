#include "runtime/diagnosis.h"

#include "driver/error_table.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

const char *file_holding(const void *address) {
    Dl_info found;
    return address && dladdr(address, &found) ? found.dli_fname : "";
}

static const char *usual_fix(Status status) {
    switch (status) {
    case cudaErrorSystemDriverMismatch:
        return "reboot after a driver update, or remove the other copy of libcuda";
    case cudaErrorCompatNotSupportedOnDevice:
        return "the cuda-compat package serves only data centre cards; take its folder off the "
               "search path, and update the driver if the program needs a newer one";
    case cudaErrorSystemNotReady:
        return "a machine with NVSwitch needs the fabric manager; start nvidia-fabricmanager, of "
               "the same version as the driver";
    case cudaErrorMemoryAllocation:
        return "the driver reserves much address space; lift ulimit -v, and under AddressSanitizer "
               "set ASAN_OPTIONS=protect_shadow_gap=0";
    default:
        return "see what nvidia-smi and dmesg say";
    }
}

static int explain(char **text, Status status, void *library) {
    if (!library)
        return asprintf(text,
                        "no NVIDIA driver was found (%s); install it or, in a container, pass the "
                        "GPU in, as with --gpus all",
                        dlerror());
    const char *path = file_holding(dlsym(library, "cuInit"));
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (status == cudaErrorStubLibrary)
        return asprintf(text,
                        "%s is a toolkit's stub, not a driver; take its folder off "
                        "LD_LIBRARY_PATH, and in a container pass the GPU in",
                        path);
    if (status == cudaErrorInsufficientDriver)
        return asprintf(text,
                        "the driver %s is for CUDA %d.%d, too old for CUDA %d; update the driver, "
                        "or use a program built for an older CUDA",
                        path, driver.version / 1000, driver.version % 1000 / 10,
                        CUDART_VERSION / 1000);
    if (status == cudaErrorNoDevice && visible)
        return asprintf(
            text,
            "no device is visible with CUDA_VISIBLE_DEVICES=\"%s\"; correct that, or unset it",
            visible);
    if (status == cudaErrorInvalidDevice && visible)
        return asprintf(
            text, "the driver refuses CUDA_VISIBLE_DEVICES=\"%s\"; name each device only once",
            visible);
    if (status == cudaErrorNoDevice)
        return asprintf(text, "no device is visible; check that nvidia-smi lists one and, in a "
                              "container, that the GPU is passed in");
    const cudaError_t error = to_runtime_error(status);
    return asprintf(text, "the driver %s could not start: %s (%s); %s", path, error_text(error),
                    error_name(error), usual_fix(status));
}

char *explain_failed_start(Status status) {
    char *text = NULL;
    /* Open it again, to get dlerror's message. */
    return explain(&text, status, driver_open()) < 0 ? NULL : text;
}
