#include "cli/doctor/trials.h"

#include "cli/doctor/runtime_calls.h"
#include "observe/counters.h"

#include <string.h>

enum {
    PATTERN_BYTES = 32 << 20,
    CHECKED_WORDS = 256,
    MOST_ROUND_TRIPS = 24
};

static unsigned char bytes[PATTERN_BYTES];

/* PTX, so that it loads on any device. Each thread inverts one word. */
static const char CHECK[] = ".version 7.0\n.target sm_50\n.address_size 64\n"
                            ".visible .entry cudart_lite_invert(.param .u64 words) {\n"
                            ".reg .b32 word; .reg .b64 first, at;\n"
                            "ld.param.u64 first, [words];\n"
                            "mov.u32 word, %tid.x;\n"
                            "mad.wide.u32 at, word, 4, first;\n"
                            "ld.u32 word, [at];\n"
                            "not.b32 word, word;\n"
                            "st.u32 [at], word;\n"
                            "ret; }\n";

static cudaError_t invert_on_device(int device, unsigned words[CHECKED_WORDS]) {
    const size_t size = CHECKED_WORDS * sizeof *words;
    cudaLibrary_t code = NULL;
    cudaKernel_t kernel = NULL;
    void *memory = NULL;
    TRY(cudaSetDevice, device);
    TRY(cudaMalloc, &memory, size);
    TRY(cudaMemcpy, memory, words, size, cudaMemcpyHostToDevice);
    TRY(cudaLibraryLoadData, &code, CHECK, NULL, NULL, 0, NULL, NULL, 0);
    TRY(cudaLibraryGetKernel, &kernel, code, "cudart_lite_invert");
    TRY(cudaLaunchKernel, kernel, (dim3){1, 1, 1}, (dim3){CHECKED_WORDS, 1, 1},
        (void *[]){(void *)&memory}, 0, NULL);
    TRY(cudaMemcpy, words, memory, size, cudaMemcpyDeviceToHost);
    return CALL(cudaLibraryUnload, code);
}

static Obstacle explain_failure(int device, cudaError_t error) {
    if (error == cudaErrorDevicesUnavailable)
        return (Obstacle){"device_busy",
                          format("device %d takes no new context: another process holds it in "
                                 "exclusive mode, or its compute mode forbids use; see nvidia-smi",
                                 device)};
    if (error == cudaErrorMemoryAllocation)
        return (Obstacle){"device_full",
                          format("device %d has no memory left for a context; nvidia-smi lists the "
                                 "processes that hold it",
                                 device)};
    return (Obstacle){
        "device_failed",
        format("device %d cannot run a kernel: %s; %s", device, CALL(cudaGetErrorName, error),
               error == cudaErrorJitCompilerNotFound || error == cudaErrorJitCompilationDisabled
                   ? "the check needs the driver's libnvidia-ptxjitcompiler, and "
                     "CUDA_DISABLE_PTX_JIT unset"
                   : "see what nvidia-smi and dmesg say")};
}

static unsigned long long count_of(Counter counter) {
    unsigned long long value = 0;
    CALL(cudartLiteGetCounter, counter_name(counter), &value);
    return value;
}

/* Sets `route` to the counter of the way that the copy went. */
static cudaError_t copy_and_see(void *to, const void *from, Counter *route) {
    unsigned long long before[BYPASS_SELF_TEST + 1];
    for (Counter counter = RING_COPIES; counter <= BYPASS_SELF_TEST; counter++)
        before[counter] = count_of(counter);
    TRY(cudaMemcpy, to, from, PATTERN_BYTES, cudaMemcpyDefault);
    *route = BYPASS_UNAVAILABLE;
    for (Counter counter = RING_COPIES; counter <= BYPASS_SELF_TEST; counter++)
        if (counter != RING_BYTES && count_of(counter) != before[counter])
            *route = counter;
    return cudaSuccess;
}

static bool is_passing(Counter route) {
    return route == BYPASS_EARLY || route == BYPASS_BUSY;
}

/* Copies as a program would, until each direction is staged or has a lasting reason not to be. */
static cudaError_t copy_until_settled(Counter *route, bool *intact) {
    static unsigned char returned[PATTERN_BYTES];
    Counter settled[2] = {BYPASS_EARLY, BYPASS_EARLY};
    void *memory = NULL;
    TRY(cudaMalloc, &memory, PATTERN_BYTES);
    for (int trip = 0;
         trip < MOST_ROUND_TRIPS && (is_passing(settled[0]) || is_passing(settled[1])); trip++) {
        for (size_t word = 0; word < PATTERN_BYTES / sizeof word; word++)
            memcpy(bytes + word * sizeof word, &(size_t){word * MOST_ROUND_TRIPS + trip},
                   sizeof word);
        for (int down = 0; down < 2; down++) {
            const cudaError_t error =
                down ? copy_and_see(returned, memory, route) : copy_and_see(memory, bytes, route);
            if (error != cudaSuccess)
                return error;
            settled[down] = is_passing(settled[down]) ? *route : settled[down];
        }
        *intact &= memcmp(bytes, returned, PATTERN_BYTES) == 0;
    }
    *route = settled[settled[0] == RING_COPIES];
    return cudaSuccess;
}

static bool try_staging(DeviceFacts *facts) {
    Counter route = RING_COPIES;
    bool intact = true;
    const cudaError_t error = copy_until_settled(&route, &intact);
    facts->staging = error ? "untried" : counter_name(route);
    facts->why_unstaged = error ? format("a trial failed with %s", CALL(cudaGetErrorName, error))
                          : route == RING_COPIES ? NULL
                                                 : format("a trial %s", counter_meaning(route));
    return intact;
}

Obstacle try_device(int device, DeviceFacts *facts) {
    unsigned words[CHECKED_WORDS];
    for (unsigned i = 0; i < CHECKED_WORDS; i++)
        words[i] = i * 0x9e3779b9U;
    facts->staging = "untried";
    facts->why_unstaged = "the device does not work";
    const cudaError_t error = invert_on_device(device, words);
    if (error != cudaSuccess)
        return explain_failure(device, error);
    bool intact = try_staging(facts);
    /* Its context would hold memory while the other devices are tried. */
    CALL(cudaDeviceReset, );
    for (unsigned i = 0; i < CHECKED_WORDS; i++)
        intact &= words[i] == ~(i * 0x9e3779b9U);
    if (intact)
        return (Obstacle){0};
    return (Obstacle){"device_corrupt",
                      format("device %d reports success but computes or copies wrong bytes; "
                             "see what nvidia-smi -q and dmesg say",
                             device)};
}
