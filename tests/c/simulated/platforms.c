/* Machines and drivers on which the driver makes every copy. */
#include "many_cpus.h"
#include "round_trip.h"

static const char *made_up_file;

int access(const char *path, int mode) {
    return made_up_file && strcmp(path, made_up_file) == 0 ? 0 : NEXT(access)(path, mode);
}

static void expect_only_the_driver(const char *route) {
    use_the_defaults_with_cpus(8);
    round_trip(200 * (size_t)MIB, 1);
    EQUAL(counter(route), 2);
    EQUAL(sim_calls("cuMemHostRegister") + inspect_workers().count, 0);
}

CASE(by_default_nothing_is_staged_under_mps) {
    set_number("SIM_MPS", 1);
    expect_only_the_driver("bypass.mps");
}

CASE(by_default_nothing_is_staged_on_wsl) {
    made_up_file = "/dev/dxg";
    expect_only_the_driver("bypass.wsl");
}

CASE(by_default_nothing_is_staged_in_a_confidential_machine) {
    made_up_file = "/sys/class/misc/tdx_guest";
    expect_only_the_driver("bypass.confidential");
}

CASE(a_number_of_threads_stages_under_mps) {
    set_number("SIM_MPS", 1);
    ROUND_TRIP_BY("ring.copies");
}

CASE(a_driver_that_cannot_register_memory_is_asked_once) {
    set_number("SIM_NO_REGISTERING", 1);
    ROUND_TRIP_BY("bypass.confidential");
    ROUND_TRIP_BY("bypass.confidential");
    EQUAL(sim_calls("cuMemHostRegister"), 1);
    EQUAL(inspect_workers().count, 0);
}

static void expect_the_self_test_to_fail(void) {
    ROUND_TRIP_BY("bypass.self_test");
    OK(cudaDeviceReset());
    ROUND_TRIP_BY("bypass.self_test");
    EQUAL(sim_calls("cuGraphLaunch"), 1);
}

CASE(nothing_is_staged_if_a_launch_returns_early) {
    set_number("SIM_LAUNCH_RETURNS_EARLY", 1);
    expect_the_self_test_to_fail();
}

CASE(nothing_is_staged_if_a_graph_does_not_wait_for_the_host) {
    set_number("SIM_COPIES_RUN_AHEAD", 1);
    expect_the_self_test_to_fail();
}

CASE(a_launch_that_returns_early_only_later_is_the_last) {
    ROUND_TRIP_BY("ring.copies");
    set_number("SIM_LAUNCH_RETURNS_EARLY", 1);
    round_trip(LARGE, 1);
    EQUAL(counter("ring.copies"), 3);
    ROUND_TRIP_BY("bypass.self_test");
}

static CUresult name_a_green_context(CUstream stream, CUgreenCtx *green) {
    *green = (CUgreenCtx)stream;
    return CUDA_SUCCESS;
}

CASE(nothing_is_staged_in_a_green_context) {
    sim_provide("cuStreamGetGreenCtx", 12040, name_a_green_context);
    ROUND_TRIP_BY("bypass.device_range");
}
