#include "runtime/allocators.h"

#include "runtime/runtime.h"

#define EVERY_ALLOCATOR(X) \
    X(cuMemAlloc)          \
    X(cuMemAllocPitch)     \
    X(cuMemAllocAsync) X(cuMemAllocFromPoolAsync) X(cuArray3DCreate) X(cuMipmappedArrayCreate)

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

#define INSTALL(name)                       \
    real_##name = (AnyFunction)driver.name; \
    driver.name = (__typeof__(driver.name))(AnyFunction)wrapped_##name;

void wrap_allocators(void) {
    EVERY_ALLOCATOR(INSTALL)
}
