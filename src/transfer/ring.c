/* Decides whether the ring takes a copy. Whatever is unusual, or fails before a byte has moved,
   goes to the driver, whose answer is then the vendor runtime's by construction. */
#include "transfer/ring.h"

#include "transfer/counters.h"
#include "transfer/event_wait.h"
#include "transfer/pipeline.h"
#include "transfer/ranges.h"
#include "transfer/slots.h"
#include "transfer/workers.h"

#include <pthread.h>
#include <stdatomic.h>

static atomic_flag ring_in_use = ATOMIC_FLAG_INIT;

static Counter run_with_ring(const Transfer *transfer, Status *status) {
    char *slots = pinned_slots();
    Pipeline pipeline;
    if (!slots || !workers_start() || pipeline_open(&pipeline, transfer, slots) != 0)
        return BYPASS_UNAVAILABLE;
    *status = pipeline_run(&pipeline);
    pipeline_close(&pipeline);
    return RING_COPIES;
}

static Counter run_in_context(const Transfer *transfer, CUcontext context, Status *status) {
    if (!is_plain_device_range(transfer->device, transfer->size, context))
        return BYPASS_DEVICE_RANGE;
    /* Earlier work may write the source, or be blocked for long: wait for it without the ring. */
    if (wait_for_earlier_work(transfer->stream) != 0)
        return BYPASS_UNAVAILABLE;
    if (atomic_flag_test_and_set(&ring_in_use))
        return BYPASS_BUSY;
    const Counter route = run_with_ring(transfer, status);
    atomic_flag_clear(&ring_in_use);
    return route;
}

/* Events belong to the stream's context, which need not be the current one. */
static Counter run_in_streams_context(const Transfer *transfer, Status *status) {
    CUcontext context = NULL;
    if (driver.cuStreamGetCtx(transfer->stream, &context) != CUDA_SUCCESS ||
        driver.cuCtxPushCurrent(context) != CUDA_SUCCESS)
        return BYPASS_UNAVAILABLE;
    const Counter route = run_in_context(transfer, context, status);
    driver.cuCtxPopCurrent(&context);
    return route;
}

/* No call can tell whether some thread is capturing globally, which our event queries and pinning
   would spoil. Nor may a cancellation point end the thread while workers use its memory. */
static Counter run_unobserved(const Transfer *transfer, Status *status) {
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    int cancel_state = 0;
    if (driver.cuThreadExchangeStreamCaptureMode(&mode) != CUDA_SUCCESS)
        return BYPASS_UNAVAILABLE;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    const Counter route = run_in_streams_context(transfer, status);
    pthread_setcancelstate(cancel_state, NULL);
    driver.cuThreadExchangeStreamCaptureMode(&mode);
    return route;
}

static Counter route_copy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                          CUstream stream, Status *status) {
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    const bool upload = kind != cudaMemcpyDeviceToHost && is_pageable_range(from, size);
    if (!upload && (kind == cudaMemcpyHostToDevice || !is_pageable_range(to, size)))
        return BYPASS_HOST_RANGE;
    if (!workers_wanted())
        return BYPASS_DISABLED;
    if (driver.cuStreamIsCapturing(stream, &capture) != CUDA_SUCCESS ||
        capture != CU_STREAM_CAPTURE_STATUS_NONE)
        return BYPASS_CAPTURING;
    const Transfer transfer = {
        .host = upload ? (char *)from : to,
        .device = (CUdeviceptr)(upload ? to : from),
        .size = size,
        .upload = upload,
        .stream = stream,
    };
    return run_unobserved(&transfer, status);
}

bool ring_copy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind, CUstream stream,
               Status *status) {
    if (kind != cudaMemcpyHostToDevice && kind != cudaMemcpyDeviceToHost &&
        kind != cudaMemcpyDefault)
        return false;
    const Counter route = route_copy(to, from, size, kind, stream, status);
    counter_add(route, 1);
    if (route == RING_COPIES && *status == 0)
        counter_add(RING_BYTES, size);
    return route == RING_COPIES;
}
