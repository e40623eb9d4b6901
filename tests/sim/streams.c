/* Streams. Like events, they are never freed, because queued work may outlive them. */
#include "model.h"

#define ENTER_STREAM() \
    ENTER();           \
    TRY(resolve_stream(&stream))

CUstream new_stream(CUcontext context, unsigned flags, int priority) {
    static unsigned long long last_id;
    CUstream stream = new_zeroed(sizeof *stream);
    *stream = (struct CUstream_st){
        .context = context, .id = ++last_id, .flags = flags, .priority = priority};
    return stream;
}

static CUstream per_thread_stream(CUcontext context) {
    static _Thread_local struct {
        unsigned long long context_id;
        CUstream stream;
    } own[MAX_DEVICES];
    if (own[context->device].context_id != context->id) {
        own[context->device].context_id = context->id;
        own[context->device].stream = new_stream(context, CU_STREAM_DEFAULT, 0);
    }
    return own[context->device].stream;
}

static bool is_default(CUstream stream) {
    return !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
}

CUresult resolve_stream(CUstream *stream) {
    /* The real driver reads freed memory. */
    if (!is_default(*stream) && (*stream)->destroyed)
        abort();
    CUcontext context = is_default(*stream) ? current_context() : (*stream)->context;
    TRY(check_context(context));
    NEED(!in_callback, NOT_PERMITTED);
    if (is_default(*stream))
        *stream =
            *stream == CU_STREAM_PER_THREAD ? per_thread_stream(context) : context->legacy_stream;
    return CUDA_SUCCESS;
}

CUresult submit(CUstream stream, Work work, bool wait) {
    TRY(await_turn(&stream));
    TRY(check_legacy_usable(stream, true));
    if (stream->capture)
        return capture_work(stream, work);
    const Ticket ticket = enqueue(stream, work);
    if (wait)
        await(ticket, sleeps_in_waits(stream->context));
    return wait ? stream->context->fault : CUDA_SUCCESS;
}

static CUresult create(CUstream *stream, unsigned flags, int priority) {
    VALID(stream && flags <= CU_STREAM_NON_BLOCKING);
    *stream = new_stream(current_context(), flags, priority);
    return CUDA_SUCCESS;
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) {
    ENTER_CONTEXT();
    return create(stream, flags, priority);
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    ENTER_CONTEXT();
    return create(stream, flags, 0);
}

CUresult cuStreamDestroy(CUstream stream) {
    ENTER();
    NEED(!is_default(stream), INVALID_HANDLE);
    await_no_copies(stream->context);
    stream->destroyed = true;
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
    ENTER_STREAM();
    TRY(check_no_capture());
    if (stream->capture)
        return submit(stream, (Work){.type = CU_GRAPH_NODE_TYPE_EMPTY}, true);
    TRY(check_legacy_usable(stream, true));
    await_stream(stream);
    return stream->context->fault;
}

CUresult cuStreamQuery(CUstream stream) {
    ENTER_STREAM();
    TRY(check_legacy_usable(stream, true));
    TRY(check_no_capture());
    return is_idle(stream) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data) {
    ENTER();
    VALID(function);
    return submit(stream,
                  (Work){.type = CU_GRAPH_NODE_TYPE_HOST, .host_function = function, .data = data},
                  false);
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *data,
                             unsigned flags) {
    ENTER();
    VALID(flags == 0);
    return submit(stream, (Work){.callback = callback, .data = data}, false);
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t size, unsigned flags) {
    ENTER_STREAM();
    const Allocation *memory = find_allocation(address);
    VALID(memory && memory->kind == MANAGED && (size == 0 || size == memory->size));
    VALID(flags <= CU_MEM_ATTACH_SINGLE);
    return CUDA_SUCCESS;
}

#define STREAM_GETTER(function, output_type, value)          \
    CUresult function(CUstream stream, output_type output) { \
        ENTER_STREAM();                                      \
        VALID(output);                                       \
        *output = stream->value;                             \
        return CUDA_SUCCESS;                                 \
    }

STREAM_GETTER(cuStreamGetCtx, CUcontext *, context)
STREAM_GETTER(cuStreamGetDevice, CUdevice *, context->device)
STREAM_GETTER(cuStreamGetFlags, unsigned *, flags)
STREAM_GETTER(cuStreamGetId, unsigned long long *, id)
STREAM_GETTER(cuStreamGetPriority, int *, priority)

/* The priority is the one attribute that is modelled. */
CUresult cuStreamGetAttribute(CUstream stream, CUstreamAttrID attribute, CUstreamAttrValue *value) {
    ENTER_STREAM();
    VALID(attribute == CU_STREAM_ATTRIBUTE_PRIORITY);
    value->priority = stream->priority;
    return CUDA_SUCCESS;
}

CUresult cuStreamSetAttribute(CUstream stream, CUstreamAttrID attribute,
                              const CUstreamAttrValue *value) {
    ENTER_STREAM();
    VALID(attribute == CU_STREAM_ATTRIBUTE_PRIORITY);
    stream->priority = value->priority;
    return CUDA_SUCCESS;
}

CUresult cuStreamCopyAttributes(CUstream stream, CUstream source) {
    ENTER_STREAM();
    NEED(source, INVALID_HANDLE);
    TRY(resolve_stream(&source));
    stream->priority = source->priority;
    return CUDA_SUCCESS;
}

CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                              unsigned flags) {
    const CUstreamBatchMemOpParams signal = {
        .writeValue = {
            .operation = CU_STREAM_MEM_OP_WRITE_VALUE_32, .address = address, .value = value}};
    ENTER();
    VALID(flags == 0 && find_allocation(address));
    return submit(
        stream,
        (Work){.type = CU_GRAPH_NODE_TYPE_BATCH_MEM_OP, .signals = {signal}, .signal_count = 1},
        false);
}

/* It shows the driver front that the driver is of CUDA 12.5 or later. */
CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext *context, CUgreenCtx *green) {
    *green = NULL;
    return cuStreamGetCtx(stream, context);
}
