/* Contexts, the thread's stack of them, and the primary one of each device. */
#include "model.h"

enum {
    STACK_DEPTH = 16
};

static _Thread_local CUcontext stack[STACK_DEPTH];
static _Thread_local int depth;
static struct CUctx_st primaries[MAX_DEVICES];
static int references[MAX_DEVICES];
static unsigned device_flags[MAX_DEVICES];
static CUcontext destroyed; /* its address recurs, as in the driver */

CUcontext current_context(void) {
    return depth ? stack[depth - 1] : NULL;
}

CUresult check_context(CUcontext context) {
    NEED(context, INVALID_CONTEXT);
    TRY(context->fault);
    NEED(context->alive, CONTEXT_IS_DESTROYED);
    return CUDA_SUCCESS;
}

bool sleeps_in_waits(CUcontext context) {
    return (context->flags & CU_CTX_SCHED_MASK) == CU_CTX_SCHED_BLOCKING_SYNC;
}

static void start(CUcontext context, int device, unsigned flags) {
    static unsigned long long last_id;
    *context = (struct CUctx_st){.device = device, .alive = true, .id = ++last_id, .flags = flags};
    context->limits[CU_LIMIT_STACK_SIZE] = 1024;
    context->legacy_stream = new_stream(context, CU_STREAM_DEFAULT, 0);
}

static void stop(CUcontext context) {
    await_context(context);
    release_memory_of(context);
    context->alive = false;
    context->flags = 0;
    if (context == &primaries[context->device])
        device_flags[context->device] = 0;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    ENTER();
    CHECK_DEVICE(device);
    NEED(!(setting("SIM_BUSY", 0) >> device & 1), DEVICE_UNAVAILABLE);
    *context = &primaries[device];
    if (!primaries[device].alive)
        start(*context, device, device_flags[device] | CU_CTX_MAP_HOST);
    references[device]++;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    ENTER();
    NEED(references[device] > 0, INVALID_CONTEXT);
    if (--references[device] == 0 && primaries[device].alive)
        stop(&primaries[device]);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
    ENTER();
    primaries[device].device = device;
    stop(&primaries[device]);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
    ENTER();
    CHECK_DEVICE(device);
    *flags = device_flags[device];
    *active = primaries[device].alive;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
    ENTER();
    VALID(!(flags & CU_CTX_MAP_HOST));
    device_flags[device] = flags;
    primaries[device].flags = flags | (primaries[device].flags & CU_CTX_MAP_HOST);
    return CUDA_SUCCESS;
}

static CUresult push(CUcontext context) {
    VALID(context && depth < STACK_DEPTH);
    stack[depth++] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxCreate(CUcontext *context, CUctxCreateParams *parameters, unsigned flags,
                     CUdevice device) {
    ENTER();
    VALID(!parameters);
    *context = destroyed ? destroyed : new_zeroed(sizeof **context);
    destroyed = NULL;
    start(*context, device, flags);
    return push(*context);
}

CUresult cuCtxDestroy(CUcontext context) {
    ENTER();
    stop(context);
    destroyed = context;
    depth -= context == current_context();
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
    ENTER();
    return push(context);
}

CUresult cuCtxPopCurrent(CUcontext *context) {
    ENTER();
    NEED(depth > 0, INVALID_CONTEXT);
    depth--;
    if (context)
        *context = stack[depth];
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
    ENTER();
    depth -= depth > 0;
    return context ? push(context) : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    ENTER();
    *context = current_context();
    return CUDA_SUCCESS;
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
    ENTER();
    context = context ? context : current_context();
    TRY(check_context(context));
    *id = context->id;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
    ENTER();
    NEED(current_context(), INVALID_CONTEXT);
    *device = current_context()->device;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetFlags(unsigned *flags) {
    ENTER();
    NEED(current_context(), INVALID_CONTEXT);
    *flags = current_context()->flags;
    return CUDA_SUCCESS;
}

/* The flags that the driver keeps for the device stay as they are. */
CUresult cuCtxSetFlags(unsigned flags) {
    ENTER_CONTEXT();
    current_context()->flags = flags | (current_context()->flags & CU_CTX_MAP_HOST);
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
    ENTER_CONTEXT();
    TRY(check_no_capture());
    await_context(current_context());
    return current_context()->fault;
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit) {
    ENTER_CONTEXT();
    VALID(value && limit < CU_LIMIT_MAX);
    *value = current_context()->limits[limit];
    return CUDA_SUCCESS;
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
    ENTER_CONTEXT();
    VALID(limit < CU_LIMIT_MAX && value <= DEVICE_MEMORY);
    current_context()->limits[limit] = value;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCacheConfig(CUfunc_cache *config) {
    ENTER_CONTEXT();
    VALID(config);
    *config = current_context()->cache_config;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCacheConfig(CUfunc_cache config) {
    ENTER_CONTEXT();
    VALID(config <= CU_FUNC_CACHE_PREFER_EQUAL);
    current_context()->cache_config = config;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest) {
    ENTER_CONTEXT();
    *least = 0;
    *greatest = -5;
    return CUDA_SUCCESS;
}

CUresult cuCtxResetPersistingL2Cache(void) {
    ENTER_CONTEXT();
    return CUDA_SUCCESS;
}

int sim_primary_references(int device) {
    LOCKED();
    return references[device];
}

bool sim_primary_active(int device) {
    LOCKED();
    return primaries[device].alive;
}

bool is_enabled_between(int device, int peer) {
    return primaries[device].alive && primaries[peer].alive &&
           primaries[device].peer_ids[peer] == primaries[peer].id;
}

bool sim_peer_enabled(int device, int peer) {
    LOCKED();
    return is_enabled_between(device, peer);
}

void sim_fault(CUresult error) {
    LOCKED();
    current_context()->fault = error;
}

/* NVIDIA's runtimes ask for the first form, which is another function in some real drivers. */
#undef cuDevicePrimaryCtxReset
CUresult cuDevicePrimaryCtxReset(CUdevice device) {
    return cuDevicePrimaryCtxReset_v2(device);
}
