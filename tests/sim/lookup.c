/* Function lookup. A function that is not modelled notes its arguments, for a test to check. */
#include "model.h"

#include "cuda12/major.h"
#include "driver/functions.h"
#include "driver/hand_typed.h"

#include <dlfcn.h>

enum {
    MOST_PROVIDED = 16
};
typedef unsigned long long Word;

typedef struct {
    const char *name;
    int version;
    bool per_thread;
    const char *model; /* the symbol that models it, if that exists */
    void *address;
} Function;

static _Thread_local SimCall last_call;
static CUresult unmodelled_answer;
static Function provided[MOST_PROVIDED];
static int provided_count;

#define NOTER(name, version, ...)                                                           \
    static CUresult note_##name##_##version(Word a, Word b, Word c, Word d, Word e, Word f, \
                                            Word g, Word h, Word i) {                       \
        last_call = (SimCall){#name, version, {a, b, c, d, e, f, g, h, i}};                 \
        return unmodelled_answer;                                                           \
    }
DRIVER_FUNCTIONS(NOTER)
DRIVER_HAND_TYPED_FUNCTIONS(NOTER)
DRIVER_PTDS_FUNCTIONS(NOTER)
MAJOR_DRIVER_FUNCTIONS(NOTER)

#define EXPANDED(name) #name
#define PER_THREAD(name, version) {#name, version, true, #name "_ptds", note_##name##_##version},
#define TYPED(name, version) {#name, version, false, EXPANDED(name), note_##name##_##version},
#define OLD_FORM(name, version) \
    {#name, version, false, #name "_v" #version, note_##name##_##version},
#define HAND_TYPED(name, version, ...) \
    {#name, version, false, (version) < 13000 ? #name : "", note_##name##_##version},

/* The first match wins, so the later version of a function comes before the earlier. */
static const Function FUNCTIONS[] = {
    {"cuDriverGetVersion", 2020, false, "cuDriverGetVersion", NULL},
    {"cuDeviceGet", 2000, false, "cuDeviceGet", NULL},
    {"cuMemAddressFree", 10020, false, "cuMemAddressFree", NULL},
    {"cuMemAddressReserve", 10020, false, "cuMemAddressReserve", NULL},
    {"cuMemCreate", 10020, false, "cuMemCreate", NULL},
    {"cuMemGetAllocationGranularity", 10020, false, "cuMemGetAllocationGranularity", NULL},
    {"cuMemMap", 10020, false, "cuMemMap", NULL},
    {"cuMemSetAccess", 10020, false, "cuMemSetAccess", NULL},
    {"cuMemUnmap", 10020, false, "cuMemUnmap", NULL},
    {"cuMemcpy2D", 7000, true, "cuMemcpy2D_v2_ptds", NULL},
    {"cuMemcpy2D", 3020, false, "cuMemcpy2D_v2", NULL},
    {"cuMemcpyAsync", 7000, true, "cuMemcpyAsync_ptsz", NULL},
    {"cuMemcpyHtoDAsync", 7000, true, "cuMemcpyHtoDAsync_v2_ptsz", NULL},
    {"cuMemcpyDtoHAsync", 7000, true, "cuMemcpyDtoHAsync_v2_ptsz", NULL},
    {"cuMemcpy2DAsync", 7000, true, "cuMemcpy2DAsync_v2_ptsz", NULL},
    {"cuMemcpy3DAsync", 7000, true, "cuMemcpy3DAsync_v2_ptsz", NULL},
    {"cuMemFreeAsync", 11020, true, "cuMemFreeAsync_ptsz", NULL},
    {"cuStreamBeginCapture", 10010, true, "cuStreamBeginCapture_v2_ptsz", NULL},
    {"cuStreamSynchronize", 7000, true, "cuStreamSynchronize_ptsz", NULL},
    DRIVER_PTDS_FUNCTIONS(PER_THREAD) DRIVER_HAND_TYPED_FUNCTIONS(HAND_TYPED)
        DRIVER_FUNCTIONS(TYPED) MAJOR_DRIVER_FUNCTIONS(OLD_FORM){"cuGetProcAddress", 11030, false,
                                                                 "cuGetProcAddress", NULL},
    {"cuDevicePrimaryCtxReset", 7000, false, "cuDevicePrimaryCtxReset", NULL}};

static bool is_modelled(const char *name) {
    static const char NEEDED_TO_START[] =
        "cuInit cuDeviceGetCount cuDevicePrimaryCtxRetain cuCtxGetId cuCtxGetCurrent "
        "cuCtxSetCurrent cuCtxGetDevice ";
    const char *found = strstr(NEEDED_TO_START, name);
    return !setting("SIM_BARE", 0) || (found && found[strlen(name)] == ' ');
}

static void *own_library(void) {
    Dl_info own;
    dladdr(FUNCTIONS, &own);
    return dlopen(setting("SIM_FINDS_ITSELF_BY_NAME", 0) ? "libcuda.so.1" : own.dli_fname,
                  RTLD_NOW | RTLD_NOLOAD);
}

static void *look_up(const char *name, int version, bool per_thread) {
    for (int i = 0; i < provided_count; i++)
        if (strcmp(name, provided[i].name) == 0 && version == provided[i].version)
            return provided[i].address;
    for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS; i++) {
        const Function *function = &FUNCTIONS[i];
        if (strcmp(name, function->name) != 0 || version < function->version ||
            (function->per_thread && !per_thread))
            continue;
        void *model = dlsym(own_library(), function->model);
        return model && is_modelled(name) ? model : function->address;
    }
    return NULL;
}

CUresult cuGetProcAddress(const char *name, void **address, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *status) {
    const char *missing = getenv("SIM_MISSING");
    NEED(driver_state != CUDA_ERROR_DEINITIALIZED, DEINITIALIZED);
    VALID(flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    /* A driver knows no signature later than its own. */
    if (version > driver_version() && driver_version() >= 12000)
        version = driver_version();
    *address = look_up(name, version, flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    if (missing && strcmp(name, missing) == 0)
        *address = NULL;
    if (status)
        *status = *address ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}

void sim_provide(const char *function, int version, void *implementation) {
    if (provided_count == MOST_PROVIDED)
        abort();
    provided[provided_count++] =
        (Function){.name = function, .version = version, .address = implementation};
}

SimCall sim_last_unmodelled_call(void) {
    return last_call;
}

void sim_answer_unmodelled_calls(CUresult answer) {
    unmodelled_answer = answer;
    last_call = (SimCall){0};
}
