/* Each scenario, once for every call, allocation and thread that can fail in it, and once without
   each driver function that it calls. */
#include "driver/functions.h"
#include "scarcity.h"
#include "scenarios.h"

#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    INJECTED = CUDA_ERROR_OPERATING_SYSTEM,
    NOT_REACHED = 3, /* as an exit status */
    TIME_LIMIT_S = 30
};

static void (*const SCENARIOS[])(void) = {staged_copies, small_copies_and_waits,
                                          kernels_and_variables, devices_and_resets};
static void (*scenario)(void);
static const char *missing;
static atomic_bool was_missed;
static bool is_permanent;

static const char *cause(void) {
    return missing ? missing : sim_failed_function() ? sim_failed_function() : refused_request();
}

static _Noreturn void blame(const char *call, long long outcome) {
    printf("with %s failing, %s gave %lld\n", cause() ? cause() : "nothing", call, outcome);
    fflush(stdout);
    _exit(EXIT_FAILURE);
}

static void expect_it_was_missed(void) {
    if (missing && !was_missed)
        blame("the number of its calls", 0);
}

/* One fault may fail one call, with its own error, and the same call then works. */
void on_failure(cudaError_t error, const char *call) {
    static int failures;
    const bool making_context = cause() && strcmp(cause(), "cuDevicePrimaryCtxRetain") == 0;
    const int expected = missing             ? cudaErrorCallRequiresNewerDriver
                         : refused_request() ? cudaErrorMemoryAllocation
                         : making_context    ? cudaErrorDevicesUnavailable
                                             : INJECTED;
    if ((int)error != expected || cudaGetLastError() != error || ++failures > 1)
        blame(call, error);
    expect_it_was_missed();
    if (missing || is_permanent)
        _exit(EXIT_SUCCESS);
}

void on_registered(void) {
    is_permanent = refused_request() != NULL;
}

/* What the driver refused to take back is not our leak. */
static void expect_none(const char *what, unsigned live, const char *release) {
    if (live != 0 && !(cause() && strstr(cause(), release)))
        blame(what, live);
}

static int attempt(void (*arm)(int), int number) {
    int status = -1;
    const pid_t child = fork();
    if (child == 0) {
        alarm(TIME_LIMIT_S);
        arm(number);
        scenario();
        /* A pool of pinned memory keeps one of each. */
        const unsigned kept = sim_calls("cuMemHostRegister");
        expect_none("further events", sim_live_events() > kept, "cuEventDestroy");
        expect_none("live libraries", sim_live_libraries(), "cuLibraryUnload");
        if (!getenv("CUDART_LITE_MALLOC_CACHE") && scenario != kernels_and_variables)
            expect_none("further allocations", sim_live_allocations() > kept, "Free");
        expect_none("further references", sim_primary_references(0) > 1, "Release");
        expect_it_was_missed();
        _exit(cause() ? EXIT_SUCCESS : NOT_REACHED);
    }
    EQUAL(waitpid(child, &status, 0), child);
    if (WIFSIGNALED(status))
        printf("fault %d ended with signal %d\n", number, WTERMSIG(status));
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

/* A failed start is permanent by design, so the faults begin after it. */
static void start(void) {
    int count = 0;
    OK(cudaGetDeviceCount(&count));
}

static void fail_driver_call(int number) {
    start();
    sim_fail_any((unsigned)number, (CUresult)INJECTED);
}

static void fail_request(int number) {
    start();
    refuse_request(number);
}

typedef struct {
    const char *name;
    int version;
} Function;

#define FUNCTION(name, version) {#name, version},
static const Function FUNCTIONS[] = {DRIVER_FUNCTIONS(FUNCTION){NULL, 0}};

/* In memory that is shared with the run that fills it. */
static Function *called;

static void list_called_functions(void) {
    Function *end = called;
    scenario();
    for (const Function *function = FUNCTIONS; function->name; function++)
        if (sim_calls(function->name) > 0)
            *end++ = *function;
    *end = (Function){0};
}

/* What the library puts in the place of a function that it cannot find. */
static int answer_as_missing(void) {
    was_missed = true;
    return cudaErrorCallRequiresNewerDriver;
}

/* Removing a function that the scenario never calls would show nothing. */
static void remove_function(int number) {
    if (number == 0)
        in_child(list_called_functions);
    missing = called[number].name;
    if (missing)
        sim_provide(missing, called[number].version, (void *)answer_as_missing);
}

static void sweep(void (*arm)(int), int fewest) {
    enum {
        MOST = 2000 /* A poll that goes on longer brings nothing new. */
    };
    int faults = 0;
    int wrong = 0;
    alarm(0); /* Each attempt has a limit of its own. */
    set_number("SIM_DEVICES", 2);
    for (size_t i = 0; i < sizeof SCENARIOS / sizeof *SCENARIOS; i++) {
        scenario = SCENARIOS[i];
        for (int number = 0, outcome = 0; outcome != NOT_REACHED && number < MOST;
             number++, faults++) {
            outcome = attempt(arm, number);
            wrong += outcome != EXIT_SUCCESS && outcome != NOT_REACHED;
            fflush(stdout);
        }
    }
    EQUAL(wrong, 0);
    TRUE(faults >= fewest);
}

static void opt_in(void) {
    OK(setenv("CUDART_LITE_WAIT", "park", 1));
    OK(setenv("CUDART_LITE_MALLOC_CACHE", "64M", 1));
}

CASE(each_driver_call_fails_in_turn) {
    sweep(fail_driver_call, 400);
}

CASE(each_driver_call_fails_in_turn_with_the_opt_ins) {
    opt_in();
    sweep(fail_driver_call, 400);
}

CASE(each_allocation_and_thread_fails_in_turn) {
    opt_in();
    sweep(fail_request, 15);
}

CASE(each_driver_function_is_missing_in_turn) {
    opt_in();
    called =
        mmap(NULL, sizeof FUNCTIONS, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    sweep(remove_function, 100);
}
