#include "driver/platform.h"

#include "driver/driver.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    FIRST_TO_REPORT_MPS = 12030
};

static bool has_attribute(CUdevice_attribute attribute, int device) {
    int value = 0;
    return bare.cuDeviceGetAttribute(&value, attribute, device) == CUDA_SUCCESS && value == 1;
}

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool uses_host_page_tables(int device) {
    return has_attribute(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES, device);
}

bool is_shared_by_mps(int device) {
    char control[PATH_MAX];
    if (bare.version >= FIRST_TO_REPORT_MPS)
        return has_attribute(CU_DEVICE_ATTRIBUTE_MPS_ENABLED, device);
    const char *folder = secure_getenv("CUDA_MPS_PIPE_DIRECTORY");
    snprintf(control, sizeof control, "%s/control", folder ? folder : "/tmp/nvidia-mps");
    return exists(control);
}

/* There the driver reaches the GPU through this device. */
bool is_on_wsl(void) {
    return exists("/dev/dxg");
}

/* The kernel offers attestation in a guest of Intel's TDX or AMD's SEV-SNP. */
bool is_in_confidential_machine(void) {
    return exists("/sys/class/misc/tdx_guest") || exists("/sys/class/misc/sev-guest");
}
