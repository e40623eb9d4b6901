/* A file that links the driver takes no handle, so it binds to these stubs. Their symbol version is
   hidden. The loader then gives them to references that name no version, as those to the driver do,
   but dlsym does not find them, so no function appears in a process that has no driver. */
#include "preload/stubs.h"

#include "driver/front.h"
#include "hooks/list.h"
#include "os/unhooked.h"
#include "preload/bindings.h"
#include "preload/loader.h"
#include "preload/open_driver.h"
#include "preload/relocations.h"

#include <stdatomic.h>
#include <sys/mman.h>

#ifdef FOR_RECORDER
#include "driver/any_signature.h"
#include "unlisted_functions.h"
#define TYPED_FUNCTIONS LISTED_FUNCTIONS
#define UNTYPED_FUNCTIONS(X) EARLY_UNLISTED_FUNCTIONS(X) LATER_UNLISTED_FUNCTIONS(X)
#else
#define TYPED_FUNCTIONS HOOKED_FUNCTIONS
#define UNTYPED_FUNCTIONS(X)
#endif
#define STUBBED_FUNCTIONS(X) TYPED_FUNCTIONS(X) UNTYPED_FUNCTIONS(X)

#define INDEX(symbol, ...) INDEX_##symbol,
enum {
    STUBBED_FUNCTIONS(INDEX) STUB_COUNT
};
#define SYMBOL(symbol, ...) #symbol,
static const char *const SYMBOLS[] = {STUBBED_FUNCTIONS(SYMBOL)};
static _Atomic(void *) targets[STUB_COUNT];

/* All at once, so that no later call waits for the loader's lock. The handles are kept, since the
   stubs keep the functions. A hook library that comes after us comes before the front. */
static void bind_all(void *driver) {
    void *front = open_front(driver, RTLD_LAZY);
    FrontFunction *in_front = front ? __extension__(FrontFunction *)
                                          UNHOOKED_DLSYM(front, "cudartLiteFrontFunction")
                                    : NULL;
    for (int i = 0; i < STUB_COUNT; i++) {
        void *own = UNHOOKED_DLSYM(driver, SYMBOLS[i]);
        void *next = UNHOOKED_DLSYM(RTLD_NEXT, SYMBOLS[i]);
        void *ours = in_front ? in_front(SYMBOLS[i]) : NULL;
        targets[i] = next && next != own ? next : ours ? ours : own;
    }
}

/* A plug-in's own function of this name is not for other callers. So the plug-in is bound to it,
   and the stub does not keep it. */
__attribute__((cold, noinline)) static void *find_target(int index, const void *caller) {
    void *driver = open_loaded_driver();
    void *next = UNHOOKED_DLSYM(RTLD_NEXT, SYMBOLS[index]);
    void *local = next ? NULL : private_definition(caller, SYMBOLS[index]);
    const bool is_private = local && !(driver && local == UNHOOKED_DLSYM(driver, SYMBOLS[index]));
    if (is_private || driver)
        restore_bindings(is_private);
    if (!is_private && driver)
        bind_all(driver);
    else if (!is_private)
        targets[index] = next;
    if (is_private && driver)
        dlclose(driver);
    dlerror();
    return is_private ? local : targets[index];
}

/* dlsym gets the function itself, and not the stub. UCX patches what it finds, and every route must
   pass through that. */
static void *target_for_lookup(int index) {
    return targets[index] ? targets[index] : find_target(index, NULL);
}

static void *target_for_call(int index, const void *caller) {
    void *target = atomic_load_explicit(&targets[index], memory_order_acquire);
    return target ? target : find_target(index, caller);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): lists of parameters cannot be bracketed again */
#define EXPORT_STUB(symbol, Type)                                                             \
    __attribute__((visibility("default"))) Type stub_##symbol;                                \
    __asm__(".symver stub_" #symbol ", " #symbol "@CUDART_LITE_LINKED");                      \
    __attribute__((used)) static Type *choose_##symbol(void) {                                \
        return __extension__(Type *) target_for_lookup(INDEX_##symbol);                       \
    }                                                                                         \
    __attribute__((visibility("default"), ifunc("choose_" #symbol))) Type looked_up_##symbol; \
    __asm__(".symver looked_up_" #symbol ", " #symbol "@CUDART_LITE_LOOKED_UP");

#define STUB(symbol, version, when, watch, parameters, arguments, ...)                           \
    EXPORT_STUB(symbol, Type_##symbol)                                                           \
    CUresult stub_##symbol parameters {                                                          \
        void *target = target_for_call(INDEX_##symbol, __builtin_return_address(0));             \
        return target ? (__extension__(Type_##symbol *) target)arguments : CUDA_ERROR_NOT_FOUND; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

TYPED_FUNCTIONS(STUB)

#ifdef FOR_RECORDER
__attribute__((noinline)) static CUresult forward(ANY_PARAMETERS, double index, double caller) {
    void *target = target_for_call((int)index, (const void *)(intptr_t)caller);
    return target ? (__extension__(AnySignature *) target)(ANY_ARGUMENTS) : CUDA_ERROR_NOT_FOUND;
}

#define UNTYPED_STUB(symbol, ...)                                      \
    EXPORT_STUB(symbol, AnySignature)                                  \
    CUresult stub_##symbol(ANY_PARAMETERS) {                           \
        return forward(ANY_ARGUMENTS, INDEX_##symbol,                  \
                       (double)(intptr_t)__builtin_return_address(0)); \
    }

UNTYPED_FUNCTIONS(UNTYPED_STUB)
#endif

extern const Elf64_Ehdr __ehdr_start __attribute__((visibility("hidden")));

/* It clears the bit that hides a version, in this library's own table. That lies in the first
   segment, which is linked to hold no code. */
void reveal_linked_functions(void) {
    enum {
        HIDDEN = 0x8000,
        LOOKED_UP_VERSION = 3
    };
    const uintptr_t base = (uintptr_t)&__ehdr_start;
    const struct dl_phdr_info own = {.dlpi_phdr = (const Elf64_Phdr *)(base + __ehdr_start.e_phoff),
                                     .dlpi_phnum = __ehdr_start.e_phnum};
    const Elf64_Phdr *first = segment_of(&own, PT_LOAD);
    const Dynamic dynamic = read_dynamic(_DYNAMIC, base);
    const Elf64_Word count = ((const Elf64_Word *)dynamic_address(_DYNAMIC, DT_HASH, base))[1];
    Elf64_Half *versions = (Elf64_Half *)dynamic_address(_DYNAMIC, DT_VERSYM, base);
    if (first->p_flags != PF_R ||
        mprotect((void *)base, first->p_memsz, PROT_READ | PROT_WRITE) != 0)
        return;
    for (Elf64_Word i = 0; i < count; i++)
        if (versions[i] == (LOOKED_UP_VERSION | HIDDEN) &&
            UNHOOKED_DLSYM(RTLD_NEXT, dynamic.names + dynamic.symbols[i].st_name))
            versions[i] = LOOKED_UP_VERSION;
    mprotect((void *)base, first->p_memsz, PROT_READ);
}
