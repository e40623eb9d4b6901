/* PyTorch's caching allocator calls these two functions of libc10 for each tensor, for the sake of
   its profiler. We stand before them and tell the recorder. A mangled name fixes the signature, so
   a release that changes it only passes us by. */
#include "driver/front.h"
#include "os/unhooked.h"
#include "preload/bindings.h"
#include "preload/open_driver.h"

#include <stdatomic.h>
#include <stddef.h>

#define CHANGED "_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE"
#define REFUSED "_ZN3c1027reportOutOfMemoryToProfilerElmmNS_6DeviceE"

enum {
    CUDA_DEVICE = 1
};

typedef struct {
    int8_t type, index;
} Device;

typedef void Changed(void *memory, int64_t bytes, size_t allocated, size_t reserved, Device device);
typedef void Refused(int64_t bytes, size_t allocated, size_t reserved, Device device);

__attribute__((visibility("default"))) Changed tensor_changed __asm__(CHANGED);
__attribute__((visibility("default"))) Refused tensor_refused __asm__(REFUSED);

typedef struct {
    atomic_bool is_known;
    _Atomic(void *) address;
} Target;

/* Python opens libc10 outside the global scope, so only its caller's libraries lead to it. */
static void *in_pytorch(Target *target, const char *symbol, const void *caller) {
    if (!target->is_known) {
        void *next = UNHOOKED_DLSYM(RTLD_NEXT, symbol);
        target->address = next ? next : private_definition(caller, symbol);
        target->is_known = true;
        dlerror();
    }
    return target->address;
}

static void *in_recorder(Target *target, const char *symbol) {
    if (!target->is_known) {
        void *driver = open_loaded_driver();
        void *front = driver ? open_front(driver, RTLD_LAZY) : NULL;
        target->address = front ? UNHOOKED_DLSYM(front, symbol) : NULL;
        target->is_known = true;
        dlerror();
    }
    return target->address;
}

#define IN_RECORDER(target, name) (__extension__(__typeof__(name) *) in_recorder(target, #name))

void tensor_changed(void *memory, int64_t bytes, size_t allocated, size_t reserved, Device device) {
    static Target ours;
    static Target theirs;
    Changed *next =
        __extension__(Changed *) in_pytorch(&theirs, CHANGED, __builtin_return_address(0));
    if (device.type == CUDA_DEVICE && IN_RECORDER(&ours, cudartLiteTensorChanged))
        IN_RECORDER(&ours, cudartLiteTensorChanged)(memory, bytes, device.index);
    if (next)
        next(memory, bytes, allocated, reserved, device);
}

void tensor_refused(int64_t bytes, size_t allocated, size_t reserved, Device device) {
    static Target ours;
    static Target theirs;
    Refused *next =
        __extension__(Refused *) in_pytorch(&theirs, REFUSED, __builtin_return_address(0));
    if (device.type == CUDA_DEVICE && IN_RECORDER(&ours, cudartLiteTensorRefused))
        IN_RECORDER(&ours, cudartLiteTensorRefused)(bytes, device.index);
    if (next)
        next(bytes, allocated, reserved, device);
}
