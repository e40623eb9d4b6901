/* What every entry point is made of. */
#ifndef API_ENTRY_H
#define API_ENTRY_H

#include "api/wrapper.h"
#include "kernels/loader.h"
#include "runtime/context.h"

#include <string.h>

/* Ends the entry point if the step fails. */
#define CHECK(step)                            \
    do {                                       \
        const Status checked = (step);         \
        if (__builtin_expect(checked != 0, 0)) \
            return finish(checked);            \
    } while (0)

/* Ends the entry point with cudaErrorInvalidValue unless the condition holds. */
#define REQUIRE(condition) CHECK((condition) ? cudaSuccess : cudaErrorInvalidValue)

/* Programs often leave a reserved tail unset, and the driver wants it zeroed. */
#define COPY_UP_TO_RESERVED(to, from) memcpy(&(to), from, offsetof(__typeof__(to), reserved))

/* For some calls, the vendor's runtime answers an absurd size with a lack of memory. */
#define LARGEST_BLOCK ((size_t)1 << 48)

/* The first step of a call that works in a context. Others begin with runtime_init. */
INTERNAL Status enter_context(void);

/* For driver calls that want to be told the context. */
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

/* Ends the entry point with the result of a driver call. */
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
