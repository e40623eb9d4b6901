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
    EQUAL(looked_up("cuNothing", 12000, false), NULL);
    OK(((PFN_cuGetProcAddress_v12000)behind("cuGetProcAddress_v2"))("cuGetExportTable", &found,
                                                                    12000, 0, NULL));
    TRUE(found && found == looked_up("cuGetExportTable", 12000, false));
    EQUAL(cuGetProcAddress("cuMemcpy", &found, 12000, 99, NULL), CUDA_ERROR_INVALID_VALUE);
}

CASE(by_default_no_launch_allocation_or_free_is_overridden) {
    static const char *const SYMBOLS[][2] = {{"cuLaunchKernel", "cuLaunchKernel"},
                                             {"cuLaunchHostFunc", "cuLaunchHostFunc"},
                                             {"cuGraphLaunch", "cuGraphLaunch"},
                                             {"cuMemAlloc", "cuMemAlloc_v2"},
                                             {"cuMemAllocAsync", "cuMemAllocAsync"},
                                             {"cuMemFree", "cuMemFree_v2"},
                                             {"cuMemGetInfo", "cuMemGetInfo_v2"},
                                             {"cuStreamWaitEvent", "cuStreamWaitEvent"},
                                             {"cuStreamBeginCapture", "cuStreamBeginCapture_v2"}};
    for (size_t i = 0; i < sizeof SYMBOLS / sizeof *SYMBOLS; i++) {
        const void *real = behind(SYMBOLS[i][1]);
        TRUE(real && in_front(SYMBOLS[i][1]) == real);
        EQUAL(looked_up(SYMBOLS[i][0], 12000, false), real);
    }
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
    EQUAL(front_counter("medium.copies"), 1);
}

CASE(a_hook_that_is_off_is_the_drivers_own_function) {
    static const char *const SYMBOLS[] = {"cuStreamSynchronize", "cuCtxSetCurrent",
                                          "cuEventCreate",       "cuMemFreeHost",
                                          "cuMemHostAlloc",      "cuGetErrorString"};
    for (size_t i = 0; i < sizeof SYMBOLS / sizeof *SYMBOLS; i++) {
        TRUE(behind(SYMBOLS[i]) && in_front(SYMBOLS[i]) == behind(SYMBOLS[i]));
        EQUAL(looked_up(SYMBOLS[i], 12000, false), behind(SYMBOLS[i]));
    }
}

CASE(switched_off_the_program_gets_the_drivers_handle) {
    OK(setenv("CUDART_LITE_DRIVER_FRONT", "off", 1));
    EQUAL(looked_up("cuMemcpyHtoD", 12000, false), behind("cuMemcpyHtoD_v2"));
    EQUAL(in_front("cudartLiteGetFrontCounter"), NULL);
    ROUND_TRIP_BY("ring.copies");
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

CASE(a_context_that_ends_takes_no_graph_with_it) {
    CUcontext own = NULL;
    CUdeviceptr memory = 0;
    EQUAL(staged_of_round_trip(start_driver(STAGED)), 2);
    const unsigned of_primary = sim_live_executable_graphs();
    OK(cuCtxCreate(&own, NULL, 0, 0) || cuMemAlloc(&memory, STAGED));
    EQUAL(staged_of_round_trip(memory), 2);
    OK(cuCtxDestroy(own));
    TRUE(of_primary > 0 && sim_live_executable_graphs() == of_primary);
    OK(cuDevicePrimaryCtxReset(0));
    EQUAL(sim_live_executable_graphs(), 0);
    TRUE(!sim_primary_active(0));
    OK(cuDevicePrimaryCtxRelease(0));
    EQUAL(sim_primary_references(0), 0);
}

CASE(a_release_that_is_not_the_last_costs_only_the_graphs) {
    CUcontext primary = NULL;
    const CUdeviceptr memory = start_driver(STAGED);
    EQUAL(staged_of_round_trip(memory), 2);
    OK(cuDevicePrimaryCtxRetain(&primary, 0) || cuDevicePrimaryCtxRelease(0));
    /* The call does not wait long for that. The case's time limit fails it if they stay. */
    while (sim_live_executable_graphs() > 0)
        usleep(1000);
    EQUAL(staged_of_round_trip(memory), 2);
    EQUAL(sim_primary_references(0), 1);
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
