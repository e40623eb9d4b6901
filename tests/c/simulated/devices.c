/* Which device a thread works on, and the references that the runtime holds. */
#include "fake_unit.h"
#include "round_trip.h"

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

CASE(flags_go_to_the_device_that_is_bound) {
    unsigned flags = 0;
    int active = 0;
    set_number("SIM_DEVICES", 2);
    set_number("SIM_BUSY", 1 << 0);
    OK(cudaSetDeviceFlags(cudaDeviceScheduleYield));
    EQUAL(current_device(), 1);
    OK(cudaGetDeviceFlags(&flags));
    EQUAL(flags, cudaDeviceScheduleYield | cudaDeviceMapHost);
    OK(cuDevicePrimaryCtxGetState(0, &flags, &active));
    EQUAL(flags, 0);
}

CASE(peer_copies_start_the_devices_that_they_name) {
    char byte = 0;
    set_number("SIM_DEVICES", 4);
    EQUAL(cudaMemcpyPeer(&byte, 1, &byte, 9, 1), cudaErrorInvalidDevice);
    TRUE(sim_primary_active(1) && !sim_primary_active(2));
    OK(cudaMemcpy3DPeer(&(struct cudaMemcpy3DPeerParms){.srcDevice = 2, .dstDevice = 3}));
    TRUE(sim_primary_active(2) && sim_primary_active(3));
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

/* The simulated driver returns each attribute's number as its value, so one read twice would
   show. */
CASE(no_two_properties_come_from_one_attribute) {
    struct cudaDeviceProp properties;
    int readers[CU_DEVICE_ATTRIBUTE_MAX] = {0};
    int fields = 0;
    OK(cudaGetDeviceProperties(&properties, 0));
    EQUAL(properties.major * 10 + properties.minor, 90);
    properties.warpSize = properties.maxThreadsDim[2] = properties.major = 0;
    for (size_t at = offsetof(struct cudaDeviceProp, sharedMemPerBlock);
         at < offsetof(struct cudaDeviceProp, reserved); at += sizeof(int)) {
        int value = 0;
        memcpy(&value, (char *)&properties + at, sizeof value);
        if (value > 0 && value < CU_DEVICE_ATTRIBUTE_MAX) {
            EQUAL(readers[value]++, 0);
            fields++;
        }
    }
    TRUE(fields >= 98);
}

CASE(a_stream_of_another_device_leaves_the_binding_alone) {
    cudaStream_t far_stream = NULL;
    cudaEvent_t far_event = NULL;
    cudaEvent_t near_event = NULL;
    unsigned char *sent = pattern(LARGE, 1);
    unsigned char *received = pattern(LARGE, 2);
    set_number("SIM_DEVICES", 3);
    OK(cudaSetDevice(1));
    OK(cudaStreamCreate(&far_stream) || cudaEventCreate(&far_event));
    void *far_memory = device_memory(LARGE);
    OK(cudaSetDevice(2) || cudaEventCreate(&near_event));
    OK(cudaMemcpyAsync(far_memory, sent, LARGE, cudaMemcpyHostToDevice, far_stream));
    OK(cudaMemcpyAsync(received, far_memory, LARGE, cudaMemcpyDeviceToHost, far_stream));
    OK(memcmp(sent, received, LARGE));
    EQUAL(counter("ring.copies"), 2);
    EQUAL(cudaEventRecord(near_event, far_stream), cudaErrorInvalidResourceHandle);
    OK(cudaEventRecord(far_event, far_stream));
    OK(cudaStreamWaitEvent(NULL, far_event, 0));
    OK(cudaEventSynchronize(far_event) || cudaEventQuery(far_event));
    TRUE(current_device() == 2 && !sim_primary_active(0));
    free(sent);
    free(received);
}

CASE(a_context_at_an_old_address_is_a_new_one) {
    Wrapper wrapper = WRAPPER(1);
    static char stub;
    static int shadow;
    CUcontext previous = NULL;
    OK(setenv("CUDART_LITE_MALLOC_CACHE", "1M", 1));
    void **fatbin = register_kernel(&wrapper, &stub, "kernel");
    __cudaRegisterVar(fatbin, (char *)&shadow, "shadow", "shadow", 0, sizeof shadow, 0, 0);
    static char received[MIB / 4];
    OK(cuInit(0));
    for (int round = 1; round <= 1000; round++) {
        CUcontext own = NULL;
        int value = -1;
        OK(cuCtxCreate(&own, NULL, 0, 0));
        TRUE(own == previous || round == 1);
        OK(launch(&stub));
        OK(cudaMemcpyFromSymbol(&value, &shadow, sizeof value, 0, cudaMemcpyDeviceToHost));
        EQUAL(value, 0);
        OK(cudaMemcpyToSymbol(&shadow, &round, sizeof round, 0, cudaMemcpyHostToDevice));
        void *device = device_memory(sizeof received);
        OK(cudaMemcpy(received, device, sizeof received, cudaMemcpyDeviceToHost) ||
           cudaFree(device));
        OK(cuCtxDestroy(previous = own));
    }
    /* Contexts that end unseen lose their graphs, so staging stops before the last one. */
    TRUE(counter("medium.copies") > 250 && counter("cache.misses") == 1000);
    EQUAL(sim_calls("cuMemHostRegister"), counter("medium.copies"));
    EQUAL(sim_live_allocations(), 0);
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
