/* While a copy waits for the device, the real driver holds a lock on its stream. The legacy
   stream's lock covers every stream of the context. */
#include "model.h"

CUresult await_turn(CUstream *stream) {
    TRY(resolve_stream(stream));
    CUcontext context = (*stream)->context;
    while ((*stream)->held || context->legacy_stream->held ||
           (*stream == context->legacy_stream && context->held_streams > 0))
        pthread_cond_wait(&progress, &big_lock);
    return check_context(context);
}

void await_no_copies(CUcontext context) {
    while (context->held_streams > 0)
        pthread_cond_wait(&progress, &big_lock);
}

CUresult submit_and_hold(CUstream stream, Work work) {
    TRY(await_turn(&stream));
    TRY(check_legacy_usable(stream, true));
    if (stream->capture)
        return capture_work(stream, work);
    CUcontext context = stream->context;
    stream->held = true;
    context->held_streams++;
    await(enqueue(stream, work), sleeps_in_waits(context));
    stream->held = false;
    context->held_streams--;
    pthread_cond_broadcast(&progress);
    return context->fault;
}
