// One valid call of each function, to be run in every state that a process can be in.
#pragma once

#include "fixtures.h"

// Handles stay null where nothing can be created, as without a driver.
struct Props {
    void *device = nullptr;
    void *pinned = nullptr;
    void *managed = nullptr;
    cudaStream_t stream = nullptr;
    cudaEvent_t event = nullptr;
    cudaEvent_t shared_event = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphNode_t node = nullptr;
    cudaGraphExec_t exec = nullptr;
    cudaMemPool_t pool = nullptr;
};

Props make_props();

using Visitor = std::function<void(const char *name, Call call)>;
// The sweep of bad arguments has its own.
#ifndef CALL
#define CALL(function, ...) visit(#function, [&]() -> int { return function(__VA_ARGS__); })
#define CALL_ON(variant, function, ...) \
    visit(#function ", " variant, [&]() -> int { return function(__VA_ARGS__); })
#endif

// Leaves out cudaDeviceReset, and the calls that need a second process or device to succeed.
void every_call(const Props &props, const Visitor &visit);
// The rest, which the simulated driver does not model. It makes most of its own objects as it goes.
void every_further_call(const Props &props, const Visitor &visit);
// Those that only CUDA 12 has, but for cudaThreadExit. The sweep above ends with them.
void every_old_call(const Props &props, const Visitor &visit);
