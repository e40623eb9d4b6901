/* Libraries and launches. Every name exists in every library, and no kernel does anything, except
   the doctor's and one that a test makes fault. */
#include "model.h"

enum {
    FATBIN_WRAPPER_MAGIC = 0x466243b1,
    VARIABLE_SIZE = 64,
    SHARED_LIMIT = 48 << 10
};

/* A kernel or a variable. A kernel's CUfunction is the address of its `function` field. */
struct CUkern_st {
    char *name;
    CUlibrary library;
    CUdeviceptr address;
    unsigned long long context_id; /* in which the variable lives */
    char function;
    CUkernel next;
};

struct CUlib_st {
    int image;
};

static CUkernel members;
static unsigned live_libraries;
static _Thread_local SimLaunch last_launch;

static CUkernel member_of(CUlibrary library, const char *name, unsigned long long context_id) {
    CUkernel member = members;
    while (member && (member->library != library || member->context_id != context_id ||
                      strcmp(member->name, name) != 0))
        member = member->next;
    if (member)
        return member;
    member = new_zeroed(sizeof *member);
    *member = (struct CUkern_st){
        .name = strdup(name), .library = library, .context_id = context_id, .next = members};
    members = member;
    return member;
}

static CUkernel find_kernel(const void *handle, bool or_function) {
    CUkernel kernel = members;
    while (kernel && handle != kernel && !(or_function && handle == &kernel->function))
        kernel = kernel->next;
    return kernel;
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *mode) {
    const char *choice = getenv("CUDA_MODULE_LOADING");
    ENTER();
    *mode =
        choice && strcmp(choice, "EAGER") == 0 ? CU_MODULE_EAGER_LOADING : CU_MODULE_LAZY_LOADING;
    return CUDA_SUCCESS;
}

CUresult cuLibraryLoadData(CUlibrary *library, const void *code, CUjit_option *jit_options,
                           void **jit_values, unsigned jit_count, CUlibraryOption *options,
                           void **values, unsigned count) {
    const struct {
        int magic, version;
        const int *image;
    } *wrapper = code;
    ENTER();
    VALID((!jit_count || (jit_options && jit_values)) && (!count || (options && values)));
    const bool is_ptx = code && strncmp(code, ".version", 8) == 0;
    NEED(is_ptx || (wrapper && wrapper->magic == FATBIN_WRAPPER_MAGIC), INVALID_IMAGE);
    *library = new_zeroed(sizeof **library);
    (*library)->image = is_ptx ? 0 : *wrapper->image;
    live_libraries++;
    return CUDA_SUCCESS;
}

CUresult cuLibraryUnload(CUlibrary library) {
    ENTER();
    for (CUkernel *link = &members; *link;) {
        if ((*link)->library == library)
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
    free(library);
    live_libraries--;
    return CUDA_SUCCESS;
}

CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name) {
    ENTER();
    *kernel = member_of(library, name, 0);
    return CUDA_SUCCESS;
}

static CUresult locate(CUdeviceptr *address, size_t *size, CUkernel variable, MemoryKind kind) {
    if (!variable->address)
        TRY(allocate(&variable->address, VARIABLE_SIZE, kind, current_context()));
    *address = variable->address;
    if (size)
        *size = VARIABLE_SIZE;
    return CUDA_SUCCESS;
}

CUresult cuLibraryGetGlobal(CUdeviceptr *address, size_t *size, CUlibrary library,
                            const char *name) {
    ENTER_CONTEXT();
    return locate(address, size, member_of(library, name, current_context()->id), DEVICE);
}

CUresult cuLibraryGetManaged(CUdeviceptr *address, size_t *size, CUlibrary library,
                             const char *name) {
    ENTER_CONTEXT();
    return locate(address, size, member_of(library, name, 0), MANAGED);
}

CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel) {
    ENTER_CONTEXT();
    NEED(find_kernel(kernel, false), INVALID_HANDLE);
    *function = (CUfunction)&kernel->function;
    return CUDA_SUCCESS;
}

/* Each attribute has its own number as its value. */
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    ENTER_CONTEXT();
    NEED(find_kernel(function, true), INVALID_HANDLE);
    *value = (int)attribute;
    return CUDA_SUCCESS;
}

static bool is_settable(CUfunction_attribute attribute, int value) {
    const int least = attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ? 0 : -1;
    return attribute >= CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES &&
           attribute <= CU_FUNC_ATTRIBUTE_MAX && value >= least && value < 1 << 20;
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice device) {
    ENTER_CONTEXT();
    VALID(is_settable(attribute, value));
    VALID(find_kernel(kernel, false) && device == current_context()->device);
    return CUDA_SUCCESS;
}

CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice device) {
    ENTER_CONTEXT();
    VALID(config <= CU_FUNC_CACHE_PREFER_EQUAL);
    VALID(find_kernel(kernel, false) && device == current_context()->device);
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute_v9000(CUfunction function, CUfunction_attribute attribute, int value) {
    ENTER_CONTEXT();
    VALID(is_settable(attribute, value));
    VALID(find_kernel(function, true) && !find_kernel(function, false));
    return CUDA_SUCCESS;
}

CUresult cuFuncSetCacheConfig_v3000(CUfunction function, CUfunc_cache config) {
    ENTER_CONTEXT();
    VALID(config <= CU_FUNC_CACHE_PREFER_EQUAL);
    VALID(find_kernel(function, true) && !find_kernel(function, false));
    return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, CUfunction function,
                                                              int block_size, size_t shared_bytes,
                                                              unsigned flags) {
    ENTER_CONTEXT();
    NEED(find_kernel(function, true), INVALID_HANDLE);
    /* The header of 12.0 allows a kernel in place of a function only in launches. */
    NEED(driver_version() > 12000 || !find_kernel(function, false), INVALID_HANDLE);
    VALID(blocks && block_size > 0 && flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
    *blocks = shared_bytes > SHARED_LIMIT ? 0 : 2048 / block_size;
    return CUDA_SUCCESS;
}

CUresult cuKernelGetName(const char **name, CUkernel kernel) {
    ENTER();
    NEED(name && find_kernel(kernel, false), INVALID_HANDLE);
    *name = kernel->name;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetName(const char **name, CUfunction function) {
    ENTER();
    NEED(name && find_kernel(function, true), INVALID_HANDLE);
    *name = find_kernel(function, true)->name;
    return CUDA_SUCCESS;
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *params) {
    ENTER();
    VALID(node && params && node->work.type == CU_GRAPH_NODE_TYPE_KERNEL);
    *params = (CUDA_KERNEL_NODE_PARAMS){.func = (CUfunction)&node->work.kernel->function};
    return CUDA_SUCCESS;
}

static void invert_words(void *data) {
    for (int i = 0; i < 256; i++)
        ((unsigned *)data)[i] = ~((unsigned *)data)[i];
}

static Place place_at(CUdeviceptr address) {
    const Allocation *memory = find_allocation(address);
    return (Place){.start = memory->bytes + (address - memory->base)};
}

static void move_words(Work *work, CUdeviceptr to, CUdeviceptr from, size_t count) {
    const int device = current_context()->device;
    work->rows = (Rows){place_at(to), place_at(from), 4 * count, 1, 1, 0};
    work->faults |= !may_reach(device, to) || !may_reach(device, from);
    cross_link(work, to, from);
}

static Work work_of(CUkernel kernel, void **arguments, size_t threads) {
    const char *faulting = getenv("SIM_FAULTING_KERNEL");
    const char *endless = getenv("SIM_ENDLESS_KERNEL");
    Work work = {.type = CU_GRAPH_NODE_TYPE_KERNEL,
                 .kernel = kernel,
                 .delay_ns = endless && strstr(kernel->name, endless) ? 3600000000000 : 0,
                 .faults = faulting && strstr(kernel->name, faulting)};
    if (strcmp(kernel->name, "cudart_lite_invert") == 0 && !setting("SIM_IDLE_KERNELS", 0)) {
        work.host_function = invert_words;
        work.data = find_allocation(*(CUdeviceptr *)arguments[0])->bytes;
    }
    if (strcmp(kernel->name, "cudart_lite_move") == 0)
        move_words(&work, *(CUdeviceptr *)arguments[0], *(CUdeviceptr *)arguments[1], threads);
    return work;
}

static CUresult launch(CUfunction function, const CUlaunchConfig *config, void **arguments,
                       CUresult too_much_shared) {
    const unsigned threads = config->blockDimX * config->blockDimY * config->blockDimZ;
    CUkernel kernel = find_kernel(function, true);
    NEED(kernel, INVALID_HANDLE);
    VALID(config->gridDimX && config->gridDimY && config->gridDimZ && config->gridDimY < 65536);
    VALID(threads > 0 && threads <= 1024);
    if (config->sharedMemBytes > SHARED_LIMIT)
        return too_much_shared;
    last_launch = (SimLaunch){kernel->name, kernel->library->image, *config, arguments};
    TRY((CUresult)setting("SIM_LAUNCH_ERROR", 0));
    return submit(config->hStream, work_of(kernel, arguments, (size_t)threads * config->gridDimX),
                  setting("CUDA_LAUNCH_BLOCKING", 0));
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments,
                          void **extra) {
    ENTER();
    NEED(!extra, NOT_SUPPORTED);
    return launch(function, config, arguments, CUDA_ERROR_INVALID_VALUE);
}

#define SHAPE                                                                                      \
    unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared, \
        CUstream stream
#define CONFIG (&(CUlaunchConfig){gx, gy, gz, bx, by, bz, shared, stream, NULL, 0})

CUresult cuLaunchKernel(CUfunction function, SHAPE, void **arguments, void **extra) {
    ENTER();
    NEED(!extra, NOT_SUPPORTED);
    return launch(function, CONFIG, arguments, CUDA_ERROR_INVALID_VALUE);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, SHAPE, void **arguments) {
    ENTER();
    return launch(function, CONFIG, arguments, CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
}

SimLaunch sim_last_launch(void) {
    return last_launch;
}

unsigned sim_live_libraries(void) {
    LOCKED();
    return live_libraries;
}
