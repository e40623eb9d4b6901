#include "runtime/allocators.h"

#include "driver/launch_signature.h"
#include "runtime/runtime.h"

/* Those after the first two rows allocate as a side effect. */
/* clang-format off */
#define EVERY_ALLOCATOR(X) \
    X(cuMemAlloc) X(cuMemAllocPitch) X(cuMemAllocAsync) X(cuMemAllocFromPoolAsync) \
    X(cuArray3DCreate) X(cuMipmappedArrayCreate) \
    X(cuCtxSetLimit) X(cuStreamCreate) X(cuStreamCreateWithPriority) \
    X(cuGraphInstantiateWithFlags) X(cuGraphInstantiateWithParams) \
    X(cuKernelGetFunction) X(cuLibraryGetGlobal) X(cuLaunchKernelEx)
/* clang-format on */

/* To stay small, they share one body. Each takes at most five integers or pointers, so one type of
   call serves them all, as in call_with_words. */
#define WORDS uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e
typedef CUresult Allocator(WORDS);

__attribute__((noinline)) static CUresult allocate(WORDS, AnyFunction real) {
    RETURN_ALLOCATION(runtime.staging, ((Allocator *)real)(a, b, c, d, e));
}

#define DEFINE_WRAPPER(name)                         \
    static AnyFunction real_##name;                  \
    static CUresult wrapped_##name(WORDS) {          \
        return allocate(a, b, c, d, e, real_##name); \
    }
EVERY_ALLOCATOR(DEFINE_WRAPPER)

static AnyFunction real_cuLaunchKernel, real_cuLaunchCooperativeKernel;

#define REAL(name) ((__typeof__(driver.name))real_##name)

static CUresult wrapped_cuLaunchKernel(KERNEL_PARAMETERS, void **extra) {
    RETURN_ALLOCATION(runtime.staging, REAL(cuLaunchKernel)(KERNEL_ARGUMENTS, extra));
}

static CUresult wrapped_cuLaunchCooperativeKernel(KERNEL_PARAMETERS) {
    RETURN_ALLOCATION(runtime.staging, REAL(cuLaunchCooperativeKernel)(KERNEL_ARGUMENTS));
}

#define INSTALL(name)                       \
    real_##name = (AnyFunction)driver.name; \
    driver.name = (__typeof__(driver.name))(AnyFunction)wrapped_##name;

void wrap_allocators(void) {
    EVERY_ALLOCATOR(INSTALL)
    INSTALL(cuLaunchKernel)
    INSTALL(cuLaunchCooperativeKernel)
}
