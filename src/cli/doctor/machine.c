#include "cli/doctor/machine.h"

#include "cli/doctor/runtime_calls.h"
#include "cli/doctor/surroundings.h"
#include "cli/doctor/trials.h"
#include "cli/doctor/watchdog.h"
#include "cli/installation.h"

#include <stdlib.h>

void *library;

static cudaError_t describe_device(int device, DeviceFacts *facts) {
    /* The fields read here have the same offsets in CUDA 12 and 13, and what CUDA 12 writes fits in
       this struct. */
    struct cudaDeviceProp properties;
    char bus_id[32] = "";
    watch_device(device);
    TRY(cudaGetDeviceProperties, &properties, device);
    TRY(cudaDeviceGetPCIBusId, bus_id, sizeof bus_id, device);
    TRY(cudaDeviceGetAttribute, &facts->major, cudaDevAttrComputeCapabilityMajor, device);
    TRY(cudaDeviceGetAttribute, &facts->minor, cudaDevAttrComputeCapabilityMinor, device);
    facts->name = format("%.255s", properties.name);
    facts->bus_id = format("%s", bus_id);
    facts->memory = properties.totalGlobalMem;
    facts->obstacle = try_device(device, facts);
    return cudaSuccess;
}

static cudaError_t list_devices(Machine *machine) {
    int count = 0;
    TRY(cudaGetDeviceCount, &count);
    machine->devices = calloc((size_t)count, sizeof *machine->devices);
    if (!machine->devices)
        return cudaErrorMemoryAllocation;
    for (int device = 0; device < count; device++) {
        const cudaError_t error = describe_device(device, &machine->devices[device]);
        if (error != cudaSuccess)
            return error;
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

Machine examine_machine(int major) {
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
        return examine_machine(12);
    const cudaError_t error = list_devices(&machine);
    if (error != cudaSuccess) {
        const char *cause = CALL(cudartLiteExplainStart, );
        const char *suspect = suspect_for_failed_start(error);
        cause = cause ? cause
                      : format("the devices cannot be listed: %s", CALL(cudaGetErrorName, error));
        machine.obstacle = (Obstacle){code_for(error, machine.driver_version),
                                      suspect ? format("%s. Here, %s", cause, suspect) : cause};
    }
    return machine;
}
