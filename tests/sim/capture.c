/* Stream capture, with its rules on what else may happen meanwhile. */
#include "model.h"

static CUstream capturing_streams;
static _Thread_local CUstreamCaptureMode thread_mode;

CUresult check_no_capture(void) {
    CUresult result = CUDA_SUCCESS;
    NEED(!in_callback, NOT_PERMITTED);
    if (thread_mode == CU_STREAM_CAPTURE_MODE_RELAXED)
        return CUDA_SUCCESS;
    for (CUstream stream = capturing_streams; stream; stream = stream->next_capturing) {
        const bool own = pthread_equal(stream->capturing_thread, pthread_self());
        if (own ? stream->capture_mode != CU_STREAM_CAPTURE_MODE_RELAXED
                : stream->capture_mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
                      thread_mode == CU_STREAM_CAPTURE_MODE_GLOBAL) {
            stream->capture_spoiled = true;
            result = CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
        }
    }
    return result;
}

CUresult check_legacy_usable(CUstream legacy, bool spoil) {
    for (CUstream stream = capturing_streams; stream; stream = stream->next_capturing) {
        if (stream->context->legacy_stream == legacy && stream->flags == CU_STREAM_DEFAULT) {
            stream->capture_spoiled |= spoil;
            return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
        }
    }
    return CUDA_SUCCESS;
}

CUresult capture_work(CUstream stream, Work work) {
    NEED(!stream->capture_spoiled, STREAM_CAPTURE_INVALIDATED);
    stream->capture_spoiled = work.callback != NULL;
    NEED(!work.callback, STREAM_CAPTURE_UNSUPPORTED);
    append_node(stream->capture, work);
    return CUDA_SUCCESS;
}

static CUresult begin(CUstream stream, CUgraph graph, CUstreamCaptureMode mode) {
    TRY(resolve_stream(&stream));
    await_no_copies(stream->context);
    VALID(mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
    NEED(stream != stream->context->legacy_stream, STREAM_CAPTURE_UNSUPPORTED);
    NEED(!stream->capture, ILLEGAL_STATE);
    stream->capture = graph ? graph : new_zeroed(sizeof *graph);
    stream->capture_mode = mode;
    stream->capture_spoiled = false;
    stream->capturing_thread = pthread_self();
    stream->next_capturing = capturing_streams;
    capturing_streams = stream;
    return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    ENTER();
    return begin(stream, NULL, mode);
}

CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph,
                                     const CUgraphNode *dependencies, const CUgraphEdgeData *edges,
                                     size_t count, CUstreamCaptureMode mode) {
    ENTER();
    VALID(graph);
    NEED(!dependencies && !edges && count == 0, NOT_SUPPORTED);
    return begin(stream, graph, mode);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    ENTER();
    TRY(resolve_stream(&stream));
    NEED(stream->capture, ILLEGAL_STATE);
    CUstream *link = &capturing_streams;
    while (*link != stream)
        link = &(*link)->next_capturing;
    *link = stream->next_capturing;
    CUgraph captured = stream->capture_spoiled ? NULL : stream->capture;
    if (graph)
        *graph = captured;
    stream->capture = NULL;
    NEED(stream->capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED ||
             pthread_equal(stream->capturing_thread, pthread_self()),
         STREAM_CAPTURE_WRONG_THREAD);
    NEED(captured, STREAM_CAPTURE_INVALIDATED);
    return CUDA_SUCCESS;
}

static CUresult report_status(CUstream stream, CUstreamCaptureStatus *status) {
    TRY(resolve_stream(&stream));
    VALID(status);
    TRY(check_legacy_usable(stream, false));
    *status = stream->capture_spoiled ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                      : CU_STREAM_CAPTURE_STATUS_ACTIVE;
    if (!stream->capture)
        *status = CU_STREAM_CAPTURE_STATUS_NONE;
    return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
    ENTER();
    return report_status(stream, status);
}

CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                CUgraph *graph, const CUgraphNode **dependencies,
                                const CUgraphEdgeData **edges, size_t *count) {
    ENTER();
    NEED(!id && !graph && !dependencies && !edges && !count, NOT_SUPPORTED);
    return report_status(stream, status);
}

CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *dependencies,
                                           const CUgraphEdgeData *edges, size_t count,
                                           unsigned flags) {
    ENTER();
    TRY(resolve_stream(&stream));
    NEED(stream->capture, ILLEGAL_STATE);
    NEED(!dependencies && !edges && count == 0 && flags == 0, NOT_SUPPORTED);
    return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
    ENTER();
    const CUstreamCaptureMode previous = thread_mode;
    thread_mode = *mode;
    *mode = previous;
    return CUDA_SUCCESS;
}
