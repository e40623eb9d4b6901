/* The driver front's lookups and waits, and its life beside the runtime. */
#include "driver_client.h"
#include "round_trip.h"

#include <cudaTypedefs.h>
#include <dirent.h>
#include <pthread.h>
#include <unistd.h>

CASE(a_lookup_of_the_lookup_stays_in_the_front) {
    void *found = NULL;
    const PFN_cuGetProcAddress_v12000 second = looked_up("cuGetProcAddress", 12000, false);
    OK(second("cuGetProcAddress", &found, 11030, 0, NULL));
    EQUAL(found, in_front("cuGetProcAddress"));
    OK(((PFN_cuGetProcAddress_v11030)found)("cuMemcpyHtoD", &found, 11080, 0));
    EQUAL(found, in_front("cuMemcpyHtoD_v2"));
    TRUE(found != behind("cuMemcpyHtoD_v2"));
}

CASE(other_functions_are_the_drivers_own) {
    void *found = &found;
    EQUAL(in_front("cuInit"), behind("cuInit"));
    EQUAL(looked_up("cuEventRecord", 12000, false), behind("cuEventRecord"));
    EQUAL(looked_up("cuStreamSynchronize", 12000, false), in_front("cuStreamSynchronize"));
    EQUAL(looked_up("cuNothing", 12000, false), NULL);
    OK(((PFN_cuGetProcAddress_v12000)behind("cuGetProcAddress_v2"))("cuGetExportTable", &found,
                                                                    12000, 0, NULL));
    TRUE(found && found == looked_up("cuGetExportTable", 12000, false));
    EQUAL(cuGetProcAddress("cuMemcpy", &found, 12000, 99, NULL), CUDA_ERROR_INVALID_VALUE);
}

CASE(an_override_that_most_drivers_lack_is_only_looked_up) {
    const char *name = "cuStreamBeginRecaptureToGraph";
    CUgraph graph = NULL;
    CUgraph captured = NULL;
    set_number("SIM_DRIVER_VERSION", 13030);
    start_driver(MIB);
    EQUAL(in_front(name), behind(name));
    EQUAL(looked_up(name, 13000, false), NULL);
    CUresult (*recapture)(CUstream, CUstreamCaptureMode, CUgraph, void *, void *) =
        looked_up(name, 13030, false);
    OK(cuGraphCreate(&graph, 0));
    OK(recapture(CU_STREAM_PER_THREAD, CU_STREAM_CAPTURE_MODE_RELAXED, graph, NULL, NULL));
    OK(cuStreamEndCapture(CU_STREAM_PER_THREAD, &captured));
    EQUAL(captured, graph);
}

static void newer_copy(void) {}

CASE(a_new_signature_under_an_old_name_passes_through) {
    set_number("SIM_DRIVER_VERSION", 14000);
    sim_provide("cuMemcpyHtoD", 14000, newer_copy);
    EQUAL(looked_up("cuMemcpyHtoD", 14000, false), newer_copy);
    EQUAL(looked_up("cuMemcpyHtoD", 13000, false), in_front("cuMemcpyHtoD_v2"));
}

static CUresult unexported_copy(CUdeviceptr to, const void *from, size_t size) {
    return ((__typeof__(cuMemcpyHtoD) *)behind("cuMemcpyHtoD_v2"))(to, from, size);
}

CASE(a_driver_may_look_up_other_addresses_than_it_exports) {
    sim_provide("cuMemcpyHtoD", 3020, unexported_copy);
    sim_provide("cuMemcpyHtoD", 12000, unexported_copy);
    EQUAL(looked_up("cuMemcpyHtoD", 12000, false), in_front("cuMemcpyHtoD_v2"));
}

CASE(a_driver_that_finds_itself_by_name_does_not_loop) {
    static char bytes[MIB / 4];
    set_number("SIM_FINDS_ITSELF_BY_NAME", 1);
    OK(setenv("CUDART_LITE_WAIT", "park", 1));
    const CUdeviceptr memory = start_driver(STAGED);
    EQUAL(staged_of_round_trip(memory), 2);
    OK(cuMemcpyDtoH(bytes, memory, sizeof bytes));
    OK(cuStreamSynchronize(NULL));
    EQUAL(front_counter("small.downloads"), 1);
}

CASE(switched_off_it_only_forwards) {
    OK(setenv("CUDART_LITE_DRIVER_FRONT", "off", 1));
    EQUAL(looked_up("cuMemcpyHtoD", 12000, false), behind("cuMemcpyHtoD_v2"));
    EQUAL(staged_of_round_trip(start_driver(STAGED)), 0);
    ROUND_TRIP_BY("ring.copies");
    EQUAL(front_counter("ring.copies"), 0);
}

static int thread_count(void) {
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        abort();
    while (readdir(tasks))
        count++;
    closedir(tasks);
    return count;
}

CASE(the_runtime_shares_its_threads_buffers_and_counters) {
    const CUdeviceptr memory = start_driver(LARGE);
    OK(cuStreamSynchronize(CU_STREAM_PER_THREAD));
    EQUAL(staged_of_round_trip(memory), 2);
    const int threads = thread_count();
    const unsigned pinned = sim_calls("cuMemHostAlloc") + sim_calls("cuMemHostRegister");
    round_trip_on((void *)memory, LARGE, 3);
    EQUAL(thread_count(), threads);
    TRUE(pinned > 0);
    EQUAL(sim_calls("cuMemHostAlloc") + sim_calls("cuMemHostRegister"), pinned);
    EQUAL(counter("ring.copies"), 4);
    EQUAL(front_counter("ring.copies"), 4);
}

static void copy_in_child(void) {
    static char bytes[STAGED];
    EQUAL(cuMemcpyHtoD(1, bytes, STAGED), CUDA_ERROR_NOT_INITIALIZED);
}

CASE(a_forked_child_gets_the_drivers_error) {
    EQUAL(staged_of_round_trip(start_driver(STAGED)), 2);
    in_child(copy_in_child);
}

CASE(the_memory_of_its_graphs_counts_as_free) {
    size_t before = 0;
    size_t after = 0;
    size_t real = 0;
    size_t total = 0;
    const CUdeviceptr memory = start_driver(STAGED);
    OK(cuMemGetInfo(&before, &total));
    EQUAL(staged_of_round_trip(memory), 2);
    OK(cuMemGetInfo(&after, &total));
    OK(((__typeof__(cuMemGetInfo) *)behind("cuMemGetInfo_v2"))(&real, &total));
    EQUAL(after, before);
    TRUE(real < before);
}

CASE(the_memory_of_its_graphs_can_be_allocated) {
    size_t available = 0;
    CUdeviceptr rest = 0;
    const CUdeviceptr memory = start_driver(STAGED);
    EQUAL(staged_of_round_trip(memory), 2);
    OK(cuMemGetInfo(&available, NULL));
    OK(cuMemAlloc(&rest, available));
    OK(cuMemGetInfo(&available, NULL));
    EQUAL(available, 0);
    OK(cuMemFree(rest));
    EQUAL(staged_of_round_trip(memory), 2);
}

static void hold_graphs_and_fail(CUdeviceptr memory, const char *function) {
    EQUAL(staged_of_round_trip(memory), 2);
    EQUAL(sim_live_executable_graphs(), 2);
    sim_fail(function, 0, CUDA_ERROR_OUT_OF_MEMORY);
}

CASE(calls_that_only_the_driver_has_are_retried_without_our_graphs) {
    const CUdeviceptr memory = start_driver(STAGED);
    const char code[] = "ptx";
    CUmemGenericAllocationHandle handle = 0;
    CUmodule module = NULL;
    hold_graphs_and_fail(memory, "cuMemCreate");
    OK(cuMemCreate(&handle, 2 * (size_t)MIB, &(CUmemAllocationProp){0}, 0));
    EQUAL(sim_live_executable_graphs(), 0);
    hold_graphs_and_fail(memory, "cuModuleLoadData");
    OK(cuModuleLoadData(&module, code));
    EQUAL(sim_live_executable_graphs(), 0);
    EQUAL(module, code);
}

CASE(calls_that_end_things_reach_the_driver) {
    CUdeviceptr pooled = 0;
    CUstream stream = NULL;
    CUgraph graph = NULL;
    EQUAL(staged_of_round_trip(start_driver(STAGED)), 2);
    OK(cuStreamCreate(&stream, 0));
    const unsigned allocations = sim_live_allocations();
    for (int per_thread = 0; per_thread <= 1; per_thread++) {
        CUstream named = per_thread ? CU_STREAM_PER_THREAD : stream;
        CUstream given = per_thread ? NULL : stream;
        OK(((PFN_cuMemAllocAsync_v11020)looked_up("cuMemAllocAsync", 12000, per_thread))(
            &pooled, MIB, given));
        OK(((PFN_cuMemFreeAsync_v11020)looked_up("cuMemFreeAsync", 12000, per_thread))(pooled,
                                                                                       given));
        OK(cuStreamSynchronize(named));
        EQUAL(sim_live_allocations(), allocations);
        OK(((PFN_cuStreamBeginCapture_v10010)looked_up("cuStreamBeginCapture", 12000, per_thread))(
            given, CU_STREAM_CAPTURE_MODE_GLOBAL));
        OK(cuStreamEndCapture(named, &graph));
    }
    const unsigned destroyed = sim_calls("cuStreamDestroy");
    OK(cuStreamDestroy(stream));
    EQUAL(sim_calls("cuStreamDestroy"), destroyed + 1);
    OK(cuDevicePrimaryCtxReset(0));
    TRUE(!sim_primary_active(0));
    OK(cuDevicePrimaryCtxRelease(0));
    EQUAL(sim_primary_references(0), 0);
}

static void take_a_while(void *unused) {
    (void)unused;
    usleep(20000);
}

static unsigned schedule(void) {
    unsigned flags = 0;
    OK(cuCtxGetFlags(&flags));
    return flags & CU_CTX_SCHED_MASK;
}

static unsigned spinning_of_five_waits(CUdeviceptr memory) {
    static char bytes[MIB];
    CUevent event = NULL;
    const unsigned before = sim_spinning_waits();
    OK(cuEventCreate(&event, 0));
    for (int wait = 0; wait < 5; wait++) {
        OK(cuLaunchHostFunc(NULL, take_a_while, NULL));
        OK(cuEventRecord(event, NULL));
        OK(wait == 0   ? cuStreamSynchronize(NULL)
           : wait == 1 ? cuEventSynchronize(event)
           : wait == 2 ? cuCtxSynchronize()
           : wait == 3 ? cuMemcpyDtoH(bytes, memory, MIB)
                       : cuMemFree(memory));
    }
    return sim_spinning_waits() - before;
}

CASE(waits_sleep_and_the_program_reads_its_own_flags) {
    CUcontext own = NULL;
    CUdeviceptr memory = 0;
    OK(setenv("CUDART_LITE_WAIT", "park", 1));
    EQUAL(looked_up("cuStreamSynchronize", 12000, true), in_front("cuStreamSynchronize_ptsz"));
    EQUAL(spinning_of_five_waits(start_driver(MIB)), 0);
    EQUAL(schedule(), CU_CTX_SCHED_AUTO);
    TRUE(front_counter("wait.parked") > 0);

    OK(cuCtxCreate(&own, NULL, 0, 0));
    OK(cuMemAlloc(&memory, MIB));
    EQUAL(spinning_of_five_waits(memory), 0);
    OK(cuCtxSetFlags(CU_CTX_SCHED_BLOCKING_SYNC));
    EQUAL(schedule(), CU_CTX_SCHED_BLOCKING_SYNC);
    OK(cuCtxSetFlags(CU_CTX_SCHED_SPIN));
    OK(cuMemAlloc(&memory, MIB));
    TRUE(spinning_of_five_waits(memory) > 0);
    EQUAL(schedule(), CU_CTX_SCHED_SPIN);
    EQUAL(sim_primary_references(0), 1);
}

CASE(by_default_waits_are_the_drivers_own) {
    TRUE(spinning_of_five_waits(start_driver(MIB)) > 0);
    EQUAL(sim_calls("cuCtxSetFlags"), 0);
}
