#include "world.h"

#include <unistd.h>

void model_failed(const std::string &what) {
    printf("not as the model says: %s\n", what.c_str());
    fflush(stdout);
    _exit(EXIT_FAILURE);
}

std::string required_variable(const char *name) {
    const char *value = getenv(name);
    if (!value)
        model_failed(name + std::string(" must be set"));
    return value;
}

int call(const std::string &text, bool must_succeed, int result) {
    const int last = cudaGetLastError();
    printf("%s -> %d\n", text.c_str(), result);
    if ((must_succeed && result != 0) || last != (result == cudaErrorNotReady ? 0 : result))
        model_failed("the result, or the last error of" + listed(last));
    return result;
}

static char *allocate(const Buffer &buffer) {
    switch (buffer.place) {
    case DEVICE:
        return device_memory(BUFFER_SIZE);
    case POOLED:
        return pool_memory(BUFFER_SIZE);
    case MANAGED:
        return managed_memory(BUFFER_SIZE);
    case PINNED:
        return pinned_memory(BUFFER_SIZE);
    case REGISTERED:
        return registered_memory(BUFFER_SIZE);
    default:
        return buffer.memory ? buffer.memory : pageable_memory(BUFFER_SIZE);
    }
}

void World::build() {
    cudaDeviceProp properties;
    MUST(cudaGetDeviceCount(&devices));
    MUST(cudaGetDeviceProperties(&properties, 0));
    simulated = strstr(properties.name, "Simulated") != nullptr;
    primaries_.clear();
    for (int device = devices - 1; device >= 0; device--) {
        MUST(cudaSetDevice(device));
        primaries_.push_back(current_context());
    }
    streams.fill(nullptr);
    streams[1] = cudaStreamPerThread;
    streams[2] = new_stream();
    streams[3] = new_stream(cudaStreamNonBlocking);
    events.fill(nullptr);
    events[0] = new_event();
    events[1] = new_event(cudaEventDisableTiming);
    blocks.fill(nullptr);
    unsigned seed = 0;
    for (Buffer &buffer : buffers) {
        buffer.memory = allocate(buffer);
        buffer.model = pattern(BUFFER_SIZE, ++seed);
        write_to(buffer.memory, buffer.model);
    }
}

void World::settle() {
    static const auto push = DRIVER(cuCtxPushCurrent);
    static const auto pop = DRIVER(cuCtxPopCurrent);
    static const auto synchronize = DRIVER(cuCtxSynchronize);
    const auto wait_in = [](CUcontext context) {
        MUST(push(context) || synchronize() || pop(&context));
    };
    for (CUcontext context : primaries_)
        wait_in(context);
    if (own_context)
        wait_in(own_context);
}

cudaStream_t World::enter(size_t stream) {
    if (capturing)
        return capturing;
    if (stream != busy_stream_)
        settle();
    busy_stream_ = stream;
    return streams.at(stream);
}

void World::expect(const std::function<void()> &effect) {
    if (capturing)
        captured.push_back(effect);
    else
        effect();
}

void World::verify(const Buffer &buffer, size_t start, size_t size) {
    constexpr size_t MARGIN = 64;
    const size_t end = std::min(start + size + MARGIN, BUFFER_SIZE);
    start = std::min(start - std::min(start, MARGIN), end - 1);
    // A download to pageable memory is complete when the call returns.
    if (buffer.place != PAGEABLE)
        settle();
    const Bytes found = buffer.on_host() ? Bytes(buffer.memory + start, buffer.memory + end)
                                         : read_back(buffer.memory + start, end - start);
    if (memcmp(found.data(), &buffer.model[start], found.size()) != 0)
        model_failed(buffer.name + listed(start, end));
}
