#include "driver/quiet_probes.h"

#include "driver/driver.h"

static PFN_cuCtxGetId_v12000 get_id;
static PFN_cuCtxGetDevice_v2000 get_device;

static bool is_unbound(void) {
    CUcontext context = NULL;
    return bare.cuCtxGetCurrent(&context) == CUDA_SUCCESS && !context;
}

static CUresult get_id_quietly(CUcontext context, unsigned long long *id) {
    return !context && is_unbound() ? CUDA_ERROR_INVALID_CONTEXT : get_id(context, id);
}

static CUresult get_device_quietly(CUdevice *device) {
    return is_unbound() ? CUDA_ERROR_INVALID_CONTEXT : get_device(device);
}

void quieten_probes(void) {
    get_id = bare.cuCtxGetId;
    get_device = bare.cuCtxGetDevice;
    bare.cuCtxGetId = get_id_quietly;
    bare.cuCtxGetDevice = get_device_quietly;
}
