/* Which device a thread works on, and the references that the runtime holds. */
#include "check.h"

#include <malloc.h>

#include <stdio.h>

static void work_on_device_one(void) {
    cudaStream_t stream = NULL;
    OK(cudaSetDevice(1));
    OK(cudaStreamCreate(&stream));
    OK(cudaMemsetAsync(device_memory(64), 0, 64, stream));
    OK(cudaStreamSynchronize(stream));
    EQUAL(current_device(), 1);
}

CASE(a_worker_leaves_device_zero_alone) {
    set_number("SIM_DEVICES", 2);
    in_thread(work_on_device_one);
    EQUAL(current_device(), 0);
    TRUE(sim_primary_active(1) && !sim_primary_active(0));
}

CASE(the_device_follows_the_driver) {
    CUcontext own = NULL;
    set_number("SIM_DEVICES", 3);
    OK(cudaSetDevice(1));
    OK(cuCtxCreate(&own, NULL, 0, 2));
    EQUAL(current_device(), 2);
    OK(cuCtxPopCurrent(&own));
    EQUAL(current_device(), 1);
    OK(cuCtxSetCurrent(NULL));
    OK(cudaFree(NULL));
    EQUAL(current_device(), 1);
    OK(cudaDeviceReset());
    OK(cudaFree(NULL));
    EQUAL(current_device(), 1);
    TRUE(!sim_primary_active(0) && !sim_primary_active(2));
}

static void take_first_usable_device(void) {
    OK(cudaFree(NULL));
    EQUAL(current_device(), 1);
}

CASE(busy_devices_are_passed_over) {
    int order[] = {3, 2, 1};
    set_number("SIM_DEVICES", 4);
    set_number("SIM_BUSY", 1 << 0 | 1 << 3);
    take_first_usable_device();
    EQUAL(cudaSetDevice(0), cudaErrorDevicesUnavailable);
    EQUAL(current_device(), 1);
    OK(cudaSetValidDevices(order, 3));
    OK(cudaFree(NULL));
    EQUAL(current_device(), 2);
    in_thread(take_first_usable_device);
    OK(cudaSetValidDevices(order, 1));
    EQUAL(cudaFree(NULL), cudaErrorDevicesUnavailable);
    OK(cudaSetValidDevices(NULL, 0));
    take_first_usable_device();
}

CASE(each_device_has_its_own_properties) {
    set_number("SIM_DEVICES", 3);
    for (int device = 0; device < 3; device++) {
        struct cudaDeviceProp properties;
        char name[32];
        OK(cudaGetDeviceProperties(&properties, device));
        snprintf(name, sizeof name, "Simulated GPU %d", device);
        OK(strcmp(properties.name, name));
        /* These share a value on real GPUs, so only here does a mix-up show. */
        EQUAL(properties.pciDomainID, cudaDevAttrPciDomainId);
        EQUAL(properties.maxTexture3D[1], cudaDevAttrMaxTexture3DHeight);
        EQUAL(properties.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock);
    }
}

static void short_life(void) {
    int order[] = {1};
    EQUAL(current_device(), 0);
    OK(cudaGetLastError());
    OK(cudaSetValidDevices(order, 1));
    OK(cudaSetDevice(1));
    EQUAL(cudaSetDevice(2), cudaErrorInvalidDevice);
}

CASE(short_lived_threads_leave_nothing) {
    set_number("SIM_DEVICES", 2);
    mallopt(M_ARENA_MAX, 1);
    in_thread(short_life);
    const size_t before = heap_in_use();
    for (int i = 0; i < 10000; i++)
        in_thread(short_life);
    TRUE(heap_in_use() < before + 10000);
    EQUAL(sim_primary_references(1), 1);
}

CASE(resets_never_add_a_reference) {
    CUcontext primary = NULL;
    OK(cudaFree(NULL));
    OK(cuDevicePrimaryCtxRetain(&primary, 0));
    for (int round = 0; round < 100; round++) {
        OK(round % 2 ? (int)cudaDeviceReset() : (int)cuDevicePrimaryCtxReset(0));
        if (round % 3 == 0) {
            OK(cuDevicePrimaryCtxRelease(0));
            OK(cuDevicePrimaryCtxRetain(&primary, 0));
        }
        OK(cudaFree(device_memory(16)));
        EQUAL(sim_primary_references(0), 2);
    }
}

static void meet_the_fault(void) {
    void *memory = NULL;
    OK(cudaSetDevice(0));
    EQUAL(cudaMalloc(&memory, 16), cudaErrorIllegalAddress);
}

CASE(a_faulted_context_stays_until_it_is_reset) {
    OK(cudaFree(NULL));
    sim_fault(CUDA_ERROR_ILLEGAL_ADDRESS);
    meet_the_fault();
    in_thread(meet_the_fault);
    EQUAL(sim_calls("cuDevicePrimaryCtxRelease"), 0);
    OK(cuDevicePrimaryCtxReset(0));
    OK(cudaFree(device_memory(16)));
    EQUAL(sim_primary_references(0), 1);
}
