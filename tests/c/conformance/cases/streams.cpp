// Streams, events and callbacks.
#include "fixtures.h"

#include <cstring>

static unsigned long long stream_id(cudaStream_t stream) {
    unsigned long long id = 0;
    MUST(cudaStreamGetId(stream, &id));
    return id;
}

CASE(stream_arguments, PER_THREAD) {
    cudaStream_t stream = untouched<cudaStream_t>();
    SEE(cudaStreamCreate(nullptr));
    SEE(cudaStreamCreateWithFlags(&stream, 99));
    SEE(cudaStreamCreateWithPriority(&stream, 99, 0));
    VALUE(stream == untouched<cudaStream_t>());
    SEE(cudaStreamDestroy(nullptr));
    SEE(cudaStreamDestroy(cudaStreamLegacy));
    SEE(cudaStreamDestroy(cudaStreamPerThread));
    SEE(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1));
    for (cudaStream_t each : {stream, cudaStream_t{}, cudaStreamLegacy, cudaStreamPerThread}) {
        unsigned flags = 99;
        int priority = 99;
        int device = 99;
        SEE(cudaStreamGetFlags(each, &flags));
        SEE(cudaStreamGetPriority(each, &priority));
        SEE(cudaStreamGetDevice(each, &device));
        SEE(cudaStreamQuery(each));
        VALUE(flags);
        VALUE(priority);
        VALUE(device);
    }
    VALUE(stream_id(nullptr) == stream_id(cudaStreamLegacy));
    VALUE(stream_id(nullptr) == stream_id(cudaStreamPerThread));
    const unsigned long long mine = stream_id(cudaStreamPerThread);
    in_thread([&] { VALUE(stream_id(cudaStreamPerThread) == mine); });
    SEE(cudaStreamGetFlags(stream, nullptr));
    SEE(cudaStreamGetPriority(stream, nullptr));
    SEE(cudaStreamGetId(stream, nullptr));
    SEE(cudaStreamWaitEvent(stream, nullptr, 0));
    SEE(cudaStreamWaitEvent(stream, new_event(), 99));
    SEE(cudaStreamDestroy(stream));
}

CASE(stream_attributes, PER_THREAD | NEEDS_GPU) {
    cudaStream_t stream = new_stream();
    for (int number = 0; number < 18; number++) {
        const auto attribute = static_cast<cudaStreamAttrID>(number);
        cudaStreamAttrValue value;
        memset(&value, 0xee, sizeof value);
        VALUE(attribute);
        SEE(cudaStreamGetAttribute(stream, attribute, &value));
        // The padding after an access policy window may hold anything.
        memset(&value.accessPolicyWindow.missProp + 1, 0, sizeof(int));
        LOCAL(checksum(&value, sizeof value));
        memset(&value, 0, sizeof value);
        SEE(cudaStreamSetAttribute(stream, attribute, &value));
    }
    cudaStreamAttrValue value = {};
    value.syncPolicy = cudaSyncPolicyYield;
    SEE(cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
    SEE(cudaStreamCopyAttributes(nullptr, stream));
    for (cudaStream_t each : {cudaStreamLegacy, cudaStreamPerThread}) {
        SEE(cudaStreamGetAttribute(each, cudaStreamAttributeSynchronizationPolicy, &value));
        VALUE(value.syncPolicy);
    }

    char *managed = managed_memory(4 * KiB);
    SEE(cudaStreamAttachMemAsync(stream, managed, 0, cudaMemAttachSingle));
    SEE(cudaStreamAttachMemAsync(nullptr, managed, 0, cudaMemAttachSingle));
    SEE(cudaStreamAttachMemAsync(stream, managed, 16, cudaMemAttachHost));
    SEE(cudaStreamAttachMemAsync(stream, managed, 0, 99));
    SEE(cudaStreamAttachMemAsync(stream, nullptr, 0, cudaMemAttachGlobal));
}

CASE(events, PER_THREAD) {
    cudaEvent_t event = untouched<cudaEvent_t>();
    float elapsed = -7;
    SEE(cudaEventCreate(nullptr));
    SEE(cudaEventCreateWithFlags(&event, 8));
    SEE(cudaEventCreateWithFlags(&event, 99));
    SEE(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
    VALUE(event == untouched<cudaEvent_t>());
    SEE(cudaEventDestroy(nullptr));
    SEE(cudaEventQuery(nullptr));
    SEE(cudaEventSynchronize(nullptr));
    SEE(cudaEventRecord(nullptr, nullptr));
    cudaEvent_t start = new_event();
    cudaEvent_t end = new_event(cudaEventBlockingSync);
    cudaEvent_t untimed = new_event(cudaEventDisableTiming);
    SEE(cudaEventQuery(start));
    SEE(cudaEventSynchronize(start));
    SEE(cudaEventElapsedTime(&elapsed, start, end));
    SEE(cudaEventElapsedTime(&elapsed, nullptr, end));
    SEE(cudaEventRecordWithFlags(start, nullptr, 99));
    SEE(cudaEventRecordWithFlags(start, nullptr, cudaEventRecordExternal));
    SEE(cudaEventRecord(start, nullptr));
    SEE(cudaEventRecord(untimed, nullptr));
    SEE(cudaEventSynchronize(untimed));
    {
        const Gate gate(nullptr, Gate::BRIEF_MS);
        SEE(cudaEventRecordWithFlags(end, nullptr, cudaEventRecordDefault));
        SEE(cudaEventSynchronize(end));
        VALUE(gate.timed_out());
    }
    SEE(cudaEventElapsedTime(&elapsed, start, untimed));
    SEE(cudaEventElapsedTime(nullptr, start, end));
    VALUE(elapsed);
    SEE(cudaEventElapsedTime(&elapsed, start, end));
    VALUE(elapsed >= Gate::BRIEF_MS / 2.0);

    heading("one stream waits for another's event");
    cudaStream_t first = new_stream(cudaStreamNonBlocking);
    cudaStream_t second = new_stream(cudaStreamNonBlocking);
    Gate gate(first);
    SEE(cudaEventRecord(untimed, first));
    SEE(cudaStreamWaitEvent(second, untimed, 0));
    SEE(cudaEventDestroy(untimed));
    SEE(cudaStreamQuery(second));
    gate.open();
    SEE(cudaStreamSynchronize(second));
}

CASE(callbacks, PER_THREAD) {
    struct Visit {
        cudaStream_t stream;
        int status, inner_result, count;
    };
    const cudaStreamCallback_t note = [](cudaStream_t stream, cudaError_t status, void *data) {
        auto *visit = static_cast<Visit *>(data);
        void *memory = nullptr;
        *visit = {stream, status, visit->count ? 0 : cudaMalloc(&memory, 16), visit->count + 1};
    };
    cudaStream_t stream = new_stream();
    for (cudaStream_t each : {stream, cudaStream_t{}, cudaStreamLegacy, cudaStreamPerThread}) {
        Visit visit = {untouched<cudaStream_t>(), -1, -1, 0};
        SEE(cudaStreamAddCallback(each, note, &visit, 0));
        MUST(cudaStreamSynchronize(each));
        VALUE(visit.stream == each);
        VALUE(visit.status);
        VALUE(visit.inner_result);
    }
    SEE(cudaStreamAddCallback(stream, nullptr, nullptr, 0));
    SEE(cudaStreamAddCallback(stream, note, nullptr, 1));
    SEE(cudaLaunchHostFunc(stream, nullptr, nullptr));

    heading("each runs once, also when the stream is destroyed early");
    Visit visit = {};
    for (int i = 0; i < 200; i++) {
        MUST(cudaStreamAddCallback(stream, note, &visit, 0));
        MUST(cudaLaunchHostFunc(
            stream, [](void *data) { static_cast<Visit *>(data)->count++; }, &visit));
    }
    SEE(cudaStreamDestroy(stream));
    SEE(cudaDeviceSynchronize());
    VALUE(visit.count);
}
