/* The values that each variable takes, and the message for any other. */
#include "round_trip.h"

#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *variable, *value, *accepts;

static void expect_one_complaint(void) {
    char said[256] = "";
    char expected[256];
    const int log = (int)syscall(__NR_memfd_create, "stderr", 0);
    EQUAL(dup2(log, STDERR_FILENO), STDERR_FILENO);
    OK(unsetenv("CUDART_LITE_COPY_THREADS"));
    OK(setenv(variable, value, 1));
    round_trip(1, 1);
    round_trip(LARGE, 1);
    OK(cudaFree(device_memory(1)));
    EQUAL(counter("bypass.early") + counter("bypass.crowded") + counter("bypass.disabled"), 2);
    EQUAL(counter("cache.misses"), 0);
    OK(cudaDeviceSynchronize());
    EQUAL(sim_calls("cuCtxSetFlags"), 0);
    TRUE(pread(log, said, sizeof said - 1, 0) > 0);
    snprintf(expected, sizeof expected, "cudart-lite: %s takes %s; using the default\n", variable,
             accepts);
    OK(strcmp(said, expected));
}

static void expect_complaints(const char *name, const char *text, const char *const *values) {
    variable = name;
    accepts = text;
    for (; (value = *values); values++)
        in_child(expect_one_complaint);
}

CASE(an_unreadable_setting_is_named_once) {
    expect_complaints(
        "CUDART_LITE_COPY_THREADS", "a whole number from 0 to 64, off or auto",
        (const char *[]){"many", "-1", "65", "4x", "4 4", "2.5", "99999999999999999999", NULL});
    expect_complaints("CUDART_LITE_WAIT", "spin, park or block",
                      (const char *[]){"sleep", "parked", "par", "2", "spin park", NULL});
    expect_complaints(
        "CUDART_LITE_MALLOC_CACHE", "a size such as 512M, 512MiB or 0.5G, on or off",
        (const char *[]){"M", ".M", "-1", "0.5", "0,5G", "50%", "1e9", "1X", "1ib", "1MM", "1MiBs",
                         "1.2.3G", "16777216T", "99999999999999999999",
                         "0.000000000000000000000000000000000000000000000000001G", NULL});
}

static size_t expected_limit;

static void expect_limit(void) {
    OK(setenv("CUDART_LITE_MALLOC_CACHE", value, 1));
    OK(cudaFree(device_memory(expected_limit + 1)));
    EQUAL(counter("cache.misses"), 0);
    OK(cudaFree(device_memory(expected_limit)));
    EQUAL(counter("cache.misses"), expected_limit > 0);
}

CASE(cache_sizes_take_binary_units) {
    const struct {
        const char *text;
        size_t bytes;
    } sizes[] = {{"", 0},
                 {"0", 0},
                 {"Off", 0},
                 {"FALSE", 0},
                 {"no", 0},
                 {"1000", 1000},
                 {"1000B", 1000},
                 {"3k", 3 << 10},
                 {"1.25KB", 1280},
                 {"0.1k", 102},
                 {"512M", 512 << 20},
                 {"512MB", 512 << 20},
                 {"512Mi", 512 << 20},
                 {"512mib", 512 << 20},
                 {" \"512 MiB\"\r", 512 << 20},
                 {"0.5G", 512 << 20},
                 {".5gb", 512 << 20},
                 {"on", 512 << 20},
                 {"2G", (size_t)2 << 30}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        value = sizes[i].text;
        expected_limit = sizes[i].bytes;
        in_child(expect_limit);
    }
}

static bool (*effect)(void);

static bool sleeps(void) {
    unsigned flags = 0;
    OK(cuCtxGetFlags(&flags));
    return flags & CU_CTX_SCHED_BLOCKING_SYNC;
}

static bool spins(void) {
    return !sleeps();
}

static bool stages(void) {
    return counter("ring.copies") == 2;
}

static bool falls_back(void) {
    return counter("bypass.disabled") == 2;
}

/* A number of threads would have staged even these first copies. */
static bool is_automatic(void) {
    return counter("bypass.early") + counter("bypass.crowded") + counter("bypass.disabled") == 2;
}

static void expect_effect_and_no_complaint(void) {
    const int said = (int)syscall(__NR_memfd_create, "stderr", 0);
    const int terminal = dup(STDERR_FILENO);
    TRUE(said >= 0 && terminal >= 0);
    EQUAL(dup2(said, STDERR_FILENO), STDERR_FILENO);
    OK(setenv(variable, value, 1));
    round_trip(LARGE, 1);
    EQUAL(dup2(terminal, STDERR_FILENO), STDERR_FILENO);
    EQUAL(lseek(said, 0, SEEK_END), 0);
    TRUE(effect());
}

static void expect(bool (*expected)(void), const char *const *values) {
    effect = expected;
    for (; (value = *values); values++)
        in_child(expect_effect_and_no_complaint);
}

CASE(words_are_read_in_any_letter_case) {
    variable = "CUDART_LITE_WAIT";
    expect(sleeps, (const char *[]){"Park", "BLOCK ", "'park'", "on", "True", "1", NULL});
    expect(spins, (const char *[]){"SPIN", "off", "0", "default", NULL});
    OK(unsetenv(variable));
    variable = "CUDART_LITE_COPY_THREADS";
    expect(falls_back, (const char *[]){"off", "False", "NO", "0", NULL});
    expect(stages, (const char *[]){" 4", "1", "04\r", NULL});
    expect(is_automatic, (const char *[]){"Auto", "on", "TRUE", NULL});
}

CASE(the_most_threads_are_accepted) {
    set_number("CUDART_LITE_COPY_THREADS", 64);
    ROUND_TRIP_BY("ring.copies");
}

CASE(under_ncu_nothing_is_staged_even_with_a_number_of_threads) {
    OK(setenv("NV_NSIGHT_INJECTION_PORT_BASE", "49152", 1));
    ROUND_TRIP_BY("bypass.disabled");
    EQUAL(sim_calls("cuMemHostRegister"), 0);
}

static void require_active_primary(void) {
    TRUE(sim_primary_active(0));
}

CASE(under_compute_sanitizer_no_probe_fails_and_nothing_is_pinned) {
    enum {
        SIZE = 5 * MIB
    };
    unsigned flags = 0;
    OK(setenv("NV_SANITIZER_INJECTION_PORT_BASE", "49152", 1));
    OK(unsetenv("CUDART_LITE_COPY_THREADS"));
    EQUAL(current_device(), 0);
    OK(cudaGetDeviceFlags(&flags));
    EQUAL(sim_calls("cuCtxGetDevice") + sim_calls("cuCtxGetFlags"), 0);
    /* The first id that is asked for must be that of a context that exists. */
    sim_intercept("cuCtxGetId", 0, require_active_primary);
    unsigned char *bytes = pattern(SIZE, 1);
    OK(cudaMemcpy(device_memory(SIZE), bytes, SIZE, cudaMemcpyHostToDevice));
    free(bytes);
    EQUAL(counter("ring.copies") + sim_calls("cuMemHostRegister"), 0);
    EQUAL(counter("bypass.disabled"), 1);
}
