/* Calls that may end a context. */
#include "driver/streams.h"
#include "front/front.h"
#include "front/overrides.h"
#include "hooks/lean.h"
#include "hooks/pinning.h"

/* `created` is NULL for the device's primary context, whose handle outlives it. */
static void before_ending(CUcontext created, CUdevice device, bool surely) {
    Staging *staging = front_staging_if_started();
    if (staging)
        staging_leave(staging, device < 0 ? created : active_primary_context(device), surely);
    if (front_is_lean())
        lean_note_ending(created);
}

#define MAY_END_CONTEXT(symbol, parameter, argument, ...) \
    OVERRIDE(symbol, parameter) {                         \
        before_ending(__VA_ARGS__);                       \
        const CUresult result = REAL(symbol)(argument);   \
        if (front_is_on())                                \
            pinning_collect();                            \
        return result;                                    \
    }

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
MAY_END_CONTEXT(cuCtxDestroy_v2, CUcontext context, context, context, -1, true)
MAY_END_CONTEXT(cuCtxDetach, CUcontext context, context, context, -1, false)
MAY_END_CONTEXT(cuDevicePrimaryCtxRelease_v2, CUdevice device, device, NULL, device, false)
MAY_END_CONTEXT(cuDevicePrimaryCtxReset_v2, CUdevice device, device, NULL, device, true)
