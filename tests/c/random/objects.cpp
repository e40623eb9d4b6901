// Steps that make, use and destroy objects.
#include "steps.h"

#include <utility>

void use_memory(World &world, Chance &chance) {
    static constexpr size_t SIZES[] = {0, 1, 4 * KiB, 4 * KiB, 64 * KiB, 2 * MiB, size_t{1} << 50};
    void *&block = chance.among(world.blocks);
    const Buffer &buffer = chance.among(world.buffers);
    cudaPointerAttributes attributes = {};
    if (chance.one_in(2)) {
        call(std::string("attributes ") + buffer.name, true,
             cudaPointerGetAttributes(&attributes, buffer.memory + chance.below(BUFFER_SIZE)));
        heading(listed(attributes.type, attributes.device, !attributes.devicePointer,
                       !attributes.hostPointer));
    } else if (chance.one_in(4)) {
        char *inside = buffer.memory + 1 + chance.below(KiB);
        call(std::string("free inside ") + buffer.name, false, cudaFree(inside));
    } else if (block) {
        if (call("free", !world.capturing, cudaFree(block)) == 0)
            block = nullptr;
    } else {
        const size_t size = chance.among(SIZES);
        if (call("malloc" + listed(size), size < BUFFER_SIZE && !world.capturing,
                 cudaMalloc(&block, size)) != 0)
            block = nullptr;
    }
}

void use_stream(World &world, Chance &chance) {
    const size_t index = chance.below(world.streams.size());
    cudaStream_t &stream = world.streams.at(index);
    const auto flags = static_cast<unsigned>(chance.below(3));
    unsigned told = 7;
    if (index >= 2 && chance.one_in(30)) {
        world.settle();
        if (!stream)
            call("create stream" + listed(index, flags), flags < 2,
                 cudaStreamCreateWithFlags(&stream, flags));
        else if (call("destroy stream" + listed(index), true, cudaStreamDestroy(stream)) == 0)
            stream = nullptr;
    } else if (chance.one_in(2)) {
        call("synchronise" + listed(index), true, cudaStreamSynchronize(stream));
        call("query" + listed(index), false, (world.settle(), cudaStreamQuery(stream)));
    } else {
        call("flags" + listed(index), true, cudaStreamGetFlags(stream, &told));
        heading(listed(told));
    }
}

void use_event(World &world, Chance &chance) {
    const size_t index = chance.below(world.events.size());
    const size_t stream = chance.below(world.streams.size());
    // No interprocess event is made, as the driver crashes when another context waits for one.
    const auto flags = static_cast<unsigned>(chance.below(6));
    const std::string text = listed(index, stream, flags);
    cudaEvent_t &event = world.events.at(index);
    float elapsed = 0;
    switch (chance.below(8)) {
    case 0:
        if (!event)
            call("create event" + text, flags < 4, cudaEventCreateWithFlags(&event, flags));
        else if (chance.one_in(8) &&
                 call("destroy event" + text, true, cudaEventDestroy(event)) == 0)
            event = nullptr;
        break;
    case 1:
        call("wait for event" + text, event != nullptr,
             cudaStreamWaitEvent(world.enter(stream), event, 0));
        break;
    case 2:
        call("synchronise event" + text, event != nullptr, cudaEventSynchronize(event));
        call("query event" + text, event != nullptr, cudaEventQuery(event));
        break;
    case 3:
        world.settle();
        call("elapsed" + text, false,
             cudaEventElapsedTime(&elapsed, event, chance.among(world.events)));
        break;
    default:
        call("record" + text, false, cudaEventRecord(event, world.enter(stream)));
    }
}

void capture(World &world, Chance &chance) {
    static constexpr decltype(&copy) INSIDE[] = {copy, copy, copy,   copy_rectangle,
                                                 fill, fill, launch, use_memory};
    const size_t index = chance.below(world.streams.size());
    const auto mode = static_cast<cudaStreamCaptureMode>(chance.below(3));
    cudaStream_t stream = world.streams.at(index);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t exec = nullptr;
    world.settle();
    if (call("begin capture" + listed(index, mode), stream != nullptr,
             cudaStreamBeginCapture(stream, mode)) != 0)
        return;
    world.capturing = stream;
    for (size_t left = chance.below(5); left > 0; left--)
        chance.among(INSIDE)(world, chance);
    world.capturing = nullptr;
    const auto effects = std::exchange(world.captured, {});
    if (call("end capture", false, cudaStreamEndCapture(stream, &graph)) != 0)
        return;
    if (call("instantiate", false, cudaGraphInstantiate(&exec, graph, 0)) == 0) {
        call("launch graph", true, cudaGraphLaunch(exec, stream));
        world.settle();
        for (const auto &effect : effects)
            effect();
        call("destroy executable", true, cudaGraphExecDestroy(exec));
    }
    call("destroy graph", true, cudaGraphDestroy(graph));
}

// Mostly back to device 0, where the buffers are.
void change_context(World &world, Chance &chance) {
    const int device = chance.one_in(4) ? static_cast<int>(chance.below(world.devices + 2)) - 1 : 0;
    int told = -1;
    world.settle();
    if (chance.one_in(8)) {
        heading("own context");
        if (!world.own_context)
            world.own_context = new_user_context();
        MUST(DRIVER(cuCtxSetCurrent)(world.own_context));
    } else {
        call("set device" + listed(device), device >= 0 && device < world.devices,
             cudaSetDevice(device));
    }
    call("get device", true, cudaGetDevice(&told));
    heading(listed(told, current_context() == world.own_context));
}

void reset(World &world, Chance & /*chance*/) {
    for (const Buffer &buffer : world.buffers)
        world.verify(buffer, 0, BUFFER_SIZE);
    call("set device", true, cudaSetDevice(0));
    // Pool memory would outlive the reset.
    for (const Buffer &buffer : world.buffers)
        if (buffer.place == POOLED)
            call("free", true, cudaFree(buffer.memory));
    call("reset", true, cudaDeviceReset());
    world.build();
}
