#include "machine.h"

#include "cudart_lite.h"
#include "installation.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    PATTERN_BYTES = 32 << 20,
    TIMED_COPIES = 4
};

/* Only functions that are the same in CUDA 12 and 13 are called. */
static void *library;
#define CALL(function, ...) \
    (__extension__(__typeof__(function) *) dlsym(library, #function))(__VA_ARGS__)
#define TRY(...)                                     \
    do {                                             \
        const cudaError_t tried = CALL(__VA_ARGS__); \
        if (tried != cudaSuccess)                    \
            return tried;                            \
    } while (0)

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The pattern varies with the offset and the device pair, to expose stale or misplaced bytes. */
static unsigned char pattern_at(size_t offset, const Link *link) {
    return (unsigned char)(offset % 251 + offset / 65521 + (size_t)link->from * 16 +
                           (size_t)link->to);
}

static cudaError_t copy_across(Link *link, void **source, void **target) {
    static unsigned char bytes[PATTERN_BYTES];
    for (size_t i = 0; i < PATTERN_BYTES; i++)
        bytes[i] = pattern_at(i, link);
    if (link->direct) {
        TRY(cudartLiteSetPeerAccess, link->from, link->to, 1);
        TRY(cudartLiteSetPeerAccess, link->to, link->from, 1);
    }
    TRY(cudaSetDevice, link->from);
    TRY(cudaMalloc, source, PATTERN_BYTES);
    TRY(cudaMemcpy, *source, bytes, PATTERN_BYTES, cudaMemcpyHostToDevice);
    TRY(cudaDeviceSynchronize, );
    TRY(cudaSetDevice, link->to);
    TRY(cudaMalloc, target, PATTERN_BYTES);
    TRY(cudaMemset, *target, 0, PATTERN_BYTES);
    double elapsed = 0;
    /* Round 0 is a warm-up. Every round is checked, since a later copy could hide corruption. */
    for (int round = 0; round <= TIMED_COPIES; round++) {
        const double start = seconds();
        TRY(cudaMemcpyPeer, *target, link->to, *source, link->from, PATTERN_BYTES);
        TRY(cudaDeviceSynchronize, );
        elapsed += round ? seconds() - start : 0;
        TRY(cudaMemcpy, bytes, *target, PATTERN_BYTES, cudaMemcpyDeviceToHost);
        for (size_t i = 0; i < PATTERN_BYTES; i++)
            link->wrong_bytes += bytes[i] != pattern_at(i, link);
    }
    link->gigabytes_per_second = (double)PATTERN_BYTES * TIMED_COPIES / elapsed / 1e9;
    return cudaSuccess;
}

static void try_link(Link *link) {
    void *source = NULL;
    void *target = NULL;
    const cudaError_t error = copy_across(link, &source, &target);
    link->tried = true;
    link->error = error ? CALL(cudaGetErrorName, error) : NULL;
    CALL(cudaFree, source);
    CALL(cudaFree, target);
}

static cudaError_t describe_device(int device, DeviceFacts *facts) {
    /* The fields read here have the same offsets in CUDA 12 and 13, and what CUDA 12 writes fits in
       this struct. */
    struct cudaDeviceProp properties;
    char bus_id[32] = "";
    TRY(cudaGetDeviceProperties, &properties, device);
    TRY(cudaDeviceGetPCIBusId, bus_id, sizeof bus_id, device);
    TRY(cudaDeviceGetAttribute, &facts->major, cudaDevAttrComputeCapabilityMajor, device);
    TRY(cudaDeviceGetAttribute, &facts->minor, cudaDevAttrComputeCapabilityMinor, device);
    facts->name = format("%.255s", properties.name);
    facts->bus_id = format("%s", bus_id);
    facts->memory = properties.totalGlobalMem;
    return cudaSuccess;
}

static cudaError_t list_devices(Machine *machine, bool try_links) {
    int count = 0;
    TRY(cudaGetDeviceCount, &count);
    machine->devices = calloc((size_t)count, sizeof *machine->devices);
    machine->links = calloc((size_t)count * (size_t)count, sizeof *machine->links);
    if (!machine->devices || !machine->links)
        return cudaErrorMemoryAllocation;
    for (int from = 0; from < count; from++) {
        const cudaError_t error = describe_device(from, &machine->devices[from]);
        if (error != cudaSuccess)
            return error;
        for (int to = 0; to < count; to++) {
            int direct = 0;
            if (to == from)
                continue;
            TRY(cudaDeviceCanAccessPeer, &direct, from, to);
            Link *link = &machine->links[machine->link_count++];
            *link = (Link){.from = from, .to = to, .direct = direct};
            if (try_links)
                try_link(link);
        }
    }
    machine->device_count = count;
    return cudaSuccess;
}

static const char *code_for(cudaError_t error, int driver_version) {
    switch (error) {
    case cudaErrorInsufficientDriver:
        return driver_version ? "old_driver" : "no_driver";
    case cudaErrorStubLibrary:
        return "stub_driver";
    case cudaErrorNoDevice:
        return "no_device";
    default:
        return "driver_failed";
    }
}

Machine examine_machine(int major, bool try_links) {
    Machine machine = {.major = major ? major : 13};
    const char *path = our_library(machine.major);
    library = path ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (!library) {
        machine.obstacle = (Obstacle){
            "not_installed",
            format("our library for CUDA %d is missing or does not load (%s); install cudart-lite "
                   "again",
                   machine.major,
                   path ? dlerror() : "it belongs in lib/cudart-lite beside the command's bin")};
        return machine;
    }
    CALL(cudaDriverGetVersion, &machine.driver_version);
    if (major == 0 && machine.driver_version > 0 && machine.driver_version < 13000)
        return examine_machine(12, try_links);
    const cudaError_t error = list_devices(&machine, try_links);
    if (error != cudaSuccess) {
        const char *cause = CALL(cudartLiteExplainStart, );
        machine.link_count = 0;
        machine.obstacle = (Obstacle){
            code_for(error, machine.driver_version),
            cause ? cause
                  : format("the devices cannot be listed: %s", CALL(cudaGetErrorName, error))};
    }
    return machine;
}
