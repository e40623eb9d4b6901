/* What every entry point is made of. */
#ifndef API_ENTRY_H
#define API_ENTRY_H

#include "api/call_log.h"
#include "driver/ordering.h"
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
Status enter_context(void);

/* For driver calls that want to be told the context. */
static inline Status enter_named_context(CUcontext *context) {
    TRY(enter_context());
    return driver.cuCtxGetCurrent(context);
}

/* The body of a call that leaves a thread unbound when its handles say where to work. */
#define RETURN_BINDING_IF_NEEDED(call) \
    do {                               \
        CHECK(runtime_init());         \
        const Status unbound = (call); \
        if (!lacks_context(unbound))   \
            return finish(unbound);    \
        CHECK(enter_context());        \
        return finish(call);           \
    } while (0)

static inline cudaStream_t per_thread(cudaStream_t stream) {
    return stream ? stream : cudaStreamPerThread;
}

#define UNPACK(...) __VA_ARGS__

/* Defines name_ptsz, in which stream 0 is the per-thread stream. The parameter is named `stream`.
 */
#define PTSZ_TWIN(name, parameters, arguments) PTSZ_TWIN_OF_EXPANDED(name, parameters, arguments)
/* A step of its own, because in CUDA 12 the name may be a macro. */
#define PTSZ_TWIN_OF_EXPANDED(name, parameters, arguments) \
    __typeof__(name) name##_ptsz;                          \
    cudaError_t name##_ptsz parameters {                   \
        LOGGED(name##_ptsz, UNPACK arguments);             \
        stream = per_thread(stream);                       \
        return name arguments;                             \
    }

/* Defines name and name_ptds, the blocking forms of a call that uses the variable `ordering`. */
#define BLOCKING_TWINS(name, parameters, arguments, call)             \
    BLOCKING_FORM(name, BLOCKING_LEGACY, parameters, arguments, call) \
    __typeof__(name) name##_ptds;                                     \
    BLOCKING_FORM(name##_ptds, BLOCKING_PER_THREAD, parameters, arguments, call)
#define BLOCKING_FORM(name, stream, parameters, arguments, call) \
    cudaError_t name parameters {                                \
        LOGGED(name, UNPACK arguments);                          \
        const Ordering ordering = stream;                        \
        return finish(call);                                     \
    }

#endif
