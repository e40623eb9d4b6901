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

/* The handle is kept, since the stub keeps the function. */
static void *before_driver(const char *symbol) {
    void *library = open_loaded_driver();
    if (!library)
        return NULL;
    FrontFunction *in_front =
        __extension__(FrontFunction *) UNHOOKED_DLSYM(library, "cudartLiteFrontFunction");
    return in_front && in_front(symbol) ? in_front(symbol) : UNHOOKED_DLSYM(library, symbol);
}

/* A plug-in's own function of this name is not for other callers. So the plug-in is bound to it,
   and the stub does not keep it. */
__attribute__((cold, noinline)) static void *find_function(const char *symbol, const void *caller,
                                                           _Atomic(void *) *kept) {
    void *global = UNHOOKED_DLSYM(RTLD_DEFAULT, symbol);
    void *function = global ? global : private_definition(caller, symbol);
    if (!function || is_in_driver(function))
        function = *kept = before_driver(symbol);
    else if (global)
        *kept = global;
    else
        restore_bindings(true);
    dlerror();
    return function;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): lists of parameters cannot be bracketed again */
#define STUB(symbol, version, when, watch, parameters, arguments, ...)                         \
    __attribute__((visibility("default"))) Type_##symbol stub_##symbol;                        \
    CUresult stub_##symbol parameters {                                                        \
        static _Atomic(void *) kept;                                                           \
        void *target = atomic_load_explicit(&kept, memory_order_acquire);                      \
        if (!target && !(target = find_function(#symbol, __builtin_return_address(0), &kept))) \
            return CUDA_ERROR_NOT_FOUND;                                                       \
        return (__extension__(Type_##symbol *) target)arguments;                               \
    }                                                                                          \
    __asm__(".symver stub_" #symbol ", " #symbol "@CUDART_LITE_LINKED");
/* NOLINTEND(bugprone-macro-parentheses) */

STUBBED_FUNCTIONS(STUB)
