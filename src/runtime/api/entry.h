/* The helpers that every entry point uses. */
#ifndef API_ENTRY_H
#define API_ENTRY_H

#include "runtime/api/wrapper.h"
#include "runtime/context.h"
#include "runtime/kernels/loader.h"

#include <string.h>

/* Returns from the entry point if the step fails. */
#define CHECK(step)                            \
    do {                                       \
        const Status checked = (step);         \
        if (__builtin_expect(checked != 0, 0)) \
            return finish(checked);            \
    } while (0)

/* Returns cudaErrorInvalidValue from the entry point unless the condition holds. */
#define REQUIRE(condition) CHECK((condition) ? cudaSuccess : cudaErrorInvalidValue)

/* Programs often leave a struct's reserved fields unset, and the driver needs them zeroed. */
#define COPY_UP_TO_RESERVED(to, from) memcpy(&(to), from, offsetof(__typeof__(to), reserved))

/* Above this size, some calls of NVIDIA's runtime return cudaErrorMemoryAllocation. */
#define LARGEST_BLOCK ((size_t)1 << 48)

/* The first step of a call that works in a context. Others begin with runtime_init. */
INTERNAL Status enter_context(void);

/* For driver calls that take the context as an argument. */
static inline Status enter_named_context(CUcontext *context) {
    TRY(enter_context());
    return driver.cuCtxGetCurrent(context);
}

/* What must be ready before an entry point calls the driver. */
typedef enum {
    NEEDS_DRIVER,
    NEEDS_CONTEXT,
    /* Try the call without a current context, and bind one only if the driver asks for it. */
    MAY_NEED_CONTEXT
} Needs;

/* Returns the result of a driver call from the entry point. */
#define RETURN_WITH(needs, call)                                            \
    do {                                                                    \
        CHECK((needs) == NEEDS_CONTEXT ? enter_context() : runtime_init()); \
        const Status first_try = (call);                                    \
        if ((needs) != MAY_NEED_CONTEXT || !lacks_context(first_try))       \
            return finish(first_try);                                       \
        CHECK(enter_context());                                             \
        return finish(call);                                                \
    } while (0)

#endif
