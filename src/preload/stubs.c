/* A file that links the driver takes no handle, so it binds to these stubs. Their symbol version is
   hidden. The loader then gives them to references that name no version, as those to the driver do,
   but dlsym never finds them. */
#include "driver/front.h"
#include "hooks/list.h"
#include "os/unhooked.h"
#include "preload/bindings.h"
#include "preload/loader.h"
#include "preload/open_driver.h"

#include <stdatomic.h>

#define INDEX(symbol, ...) INDEX_##symbol,
enum {
    STUBBED_FUNCTIONS(INDEX) STUB_COUNT
};
#define SYMBOL(symbol, ...) #symbol,
static const char *const SYMBOLS[] = {STUBBED_FUNCTIONS(SYMBOL)};
static _Atomic(void *) targets[STUB_COUNT];

/* All at once, so that no later call waits for the loader's lock. The handle is kept, since the
   stubs keep the functions. */
static void bind_all(void *library) {
    FrontFunction *in_front =
        __extension__(FrontFunction *) UNHOOKED_DLSYM(library, "cudartLiteFrontFunction");
    for (int i = 0; i < STUB_COUNT; i++) {
        void *target = UNHOOKED_DLSYM(RTLD_DEFAULT, SYMBOLS[i]);
        if (!target || is_in_driver(target))
            target = in_front && in_front(SYMBOLS[i]) ? in_front(SYMBOLS[i])
                                                      : UNHOOKED_DLSYM(library, SYMBOLS[i]);
        targets[i] = target;
    }
}

/* A plug-in's own function of this name is not for other callers. So the plug-in is bound to it,
   and the stub does not keep it. */
__attribute__((cold, noinline)) static void *find_target(int index, const void *caller) {
    void *global = UNHOOKED_DLSYM(RTLD_DEFAULT, SYMBOLS[index]);
    void *own = global ? NULL : private_definition(caller, SYMBOLS[index]);
    const bool is_private = own && !is_in_driver(own);
    void *library = is_private ? NULL : open_loaded_driver();
    if (is_private)
        restore_bindings(true);
    else if (library)
        bind_all(library);
    else
        targets[index] = global;
    dlerror();
    return is_private ? own : targets[index];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): lists of parameters cannot be bracketed again */
#define STUB(symbol, version, when, watch, parameters, arguments, ...)                       \
    __attribute__((visibility("default"))) Type_##symbol stub_##symbol;                      \
    CUresult stub_##symbol parameters {                                                      \
        void *target = atomic_load_explicit(&targets[INDEX_##symbol], memory_order_acquire); \
        if (!target && !(target = find_target(INDEX_##symbol, __builtin_return_address(0)))) \
            return CUDA_ERROR_NOT_FOUND;                                                     \
        return (__extension__(Type_##symbol *) target)arguments;                             \
    }                                                                                        \
    __asm__(".symver stub_" #symbol ", " #symbol "@CUDART_LITE_LINKED");
/* NOLINTEND(bugprone-macro-parentheses) */

STUBBED_FUNCTIONS(STUB)
