#include "driver/quiet_probes.h"

#include "driver/driver.h"

static PFN_cuCtxGetId_v12000 get_id;
static PFN_cuCtxGetDevice_v2000 get_device;
static PFN_cuCtxGetFlags_v7000 get_flags;

static bool is_unbound(void) {
    CUcontext context = NULL;
    return driver.cuCtxGetCurrent(&context) == CUDA_SUCCESS && !context;
}

static CUresult get_id_quietly(CUcontext context, unsigned long long *id) {
    return !context && is_unbound() ? CUDA_ERROR_INVALID_CONTEXT : get_id(context, id);
}

static CUresult get_device_quietly(CUdevice *device) {
    return is_unbound() ? CUDA_ERROR_INVALID_CONTEXT : get_device(device);
}

static CUresult get_flags_quietly(unsigned *flags) {
    return is_unbound() ? CUDA_ERROR_INVALID_CONTEXT : get_flags(flags);
}

void quieten_probes(void) {
    get_id = driver.cuCtxGetId;
    get_device = driver.cuCtxGetDevice;
    get_flags = driver.cuCtxGetFlags;
    driver.cuCtxGetId = get_id_quietly;
    driver.cuCtxGetDevice = get_device_quietly;
    driver.cuCtxGetFlags = get_flags_quietly;
}
