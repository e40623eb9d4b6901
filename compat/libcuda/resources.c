/* Calls that could overtake a staged copy, or end what it uses, while it is still being set up. The
   driver's own copy would be in its stream by then, so they wait until ours is. */
#include "front.h"
#include "lean/lean.h"
#include "overrides.h"
#include "pinning/pinning.h"
#include "waits.h"

#define AFTER_COPIES(symbol, arguments, ...) \
    OVERRIDE(symbol, __VA_ARGS__) {          \
        prepare_to_wait();                   \
        return REAL(symbol) arguments;       \
    }
#define BOTH_AFTER_COPIES(symbol, ...) \
    AFTER_COPIES(symbol, __VA_ARGS__)  \
    AFTER_COPIES(symbol##_ptsz, __VA_ARGS__)

AFTER_COPIES(cuMemFree_v2, (memory), CUdeviceptr memory)
BOTH_AFTER_COPIES(cuMemFreeAsync, (memory, stream), CUdeviceptr memory, CUstream stream)
AFTER_COPIES(cuMemUnmap, (memory, size), CUdeviceptr memory, size_t size)
AFTER_COPIES(cuStreamDestroy_v2, (stream), CUstream stream)

/* This work may wait for the thread that copies, so ahead of the copy it would deadlock. The same
   goes for the kernel launches in allocations.c. */
BOTH_AFTER_COPIES(cuLaunchHostFunc, (stream, function, data), CUstream stream, CUhostFn function,
                  void *data)
BOTH_AFTER_COPIES(cuStreamAddCallback, (stream, callback, data, flags), CUstream stream,
                  CUstreamCallback callback, void *data, unsigned flags)
BOTH_AFTER_COPIES(cuGraphLaunch, (exec, stream), CUgraphExec exec, CUstream stream)

#define MAY_JOIN(symbol, arguments, ...)                                            \
    OVERRIDE(symbol, __VA_ARGS__) {                                                 \
        Staging *started = front_staging_if_started();                              \
        Staging *staging = started ? started : front_staging();                     \
        prepare_to_wait();                                                          \
        return (CUresult)MAY_JOIN_CAPTURE(staging, stream, REAL(symbol) arguments); \
    }
#define BOTH_MAY_JOIN(symbol, ...) \
    MAY_JOIN(symbol, __VA_ARGS__)  \
    MAY_JOIN(symbol##_ptsz, __VA_ARGS__)

BOTH_MAY_JOIN(cuStreamWaitEvent, (stream, event, flags), CUstream stream, CUevent event,
              unsigned flags)
BOTH_MAY_JOIN(cuStreamBeginRecaptureToGraph, (stream, mode, graph, callback, data), CUstream stream,
              CUstreamCaptureMode mode, CUgraph graph, CUgraphRecaptureCallback callback,
              void *data)
BOTH_MAY_JOIN(cuStreamBeginCapture_v2, (stream, mode), CUstream stream, CUstreamCaptureMode mode)
BOTH_MAY_JOIN(cuStreamBeginCaptureToGraph, (stream, graph, dependencies, edges, count, mode),
              CUstream stream, CUgraph graph, const CUgraphNode *dependencies,
              const CUgraphEdgeData *edges, size_t count, CUstreamCaptureMode mode)

/* A primary context's handle outlives it, so `ending` is NULL for one. */
#define MAY_END_CONTEXT(symbol, argument, ending, parameter) \
    OVERRIDE(symbol, parameter) {                            \
        prepare_to_wait();                                   \
        if (front_is_lean())                                 \
            lean_note_ending(ending);                        \
        const CUresult result = REAL(symbol)(argument);      \
        if (front_is_on())                                   \
            pinning_collect();                               \
        return result;                                       \
    }

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
MAY_END_CONTEXT(cuCtxDestroy_v2, context, context, CUcontext context)
MAY_END_CONTEXT(cuCtxDetach, context, context, CUcontext context)
MAY_END_CONTEXT(cuDevicePrimaryCtxRelease_v2, device, NULL, CUdevice device)
MAY_END_CONTEXT(cuDevicePrimaryCtxReset_v2, device, NULL, CUdevice device)
