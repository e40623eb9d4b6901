#include "check.h"

#include "leak_check.h"
#include "which_runtime.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_CASES = 256,
    TIME_LIMIT_S = 120
};

static struct {
    const char *name;
    void (*body)(void);
} cases[MAX_CASES];
static int case_count;

void register_case(const char *name, void (*body)(void)) {
    TRUE(case_count < MAX_CASES);
    cases[case_count].name = name;
    cases[case_count++].body = body;
}

void fail(long long actual, long long expected, const char *text, const char *file, int line) {
    printf("%s:%d: %s is %lld, not %lld\n", file, line, text, actual, expected);
    fflush(stdout);
    _exit(EXIT_FAILURE);
}

void set_number(const char *variable, int value) {
    char text[16];
    snprintf(text, sizeof text, "%d", value);
    OK(setenv(variable, text, 1));
}

static void *call(void *body) {
    ((void (*)(void))body)();
    return NULL;
}

void in_thread(void (*body)(void)) {
    pthread_t thread;
    OK(pthread_create(&thread, NULL, call, (void *)body));
    OK(pthread_join(thread, NULL));
}

void in_child(void (*body)(void)) {
    int status = -1;
    const pid_t child = fork();
    if (child == 0) {
        skips_leak_check = true;
        alarm(TIME_LIMIT_S);
        body();
        exit(EXIT_SUCCESS);
    }
    EQUAL(waitpid(child, &status, 0), child);
    OK(status);
}

CUcontext current_context(void) {
    CUcontext context = NULL;
    OK(cuCtxGetCurrent(&context));
    return context;
}

int current_device(void) {
    int device = -1;
    OK(cudaGetDevice(&device));
    return device;
}

void *device_memory(size_t size) {
    void *memory = NULL;
    OK(cudaMalloc(&memory, size));
    return memory;
}

/* Filled a run at a time, because a sanitizer's check of each byte would take most of the time. */
unsigned char *pattern(size_t size, unsigned seed) {
    enum {
        RUN = 251
    };
    unsigned char ramp[2 * 256];
    unsigned char *bytes = malloc(size);
    if (!bytes)
        abort();
    for (size_t i = 0; i < sizeof ramp; i++)
        ramp[i] = (unsigned char)i;
    for (size_t i = 0; i < size; i += RUN)
        memcpy(bytes + i, ramp + (i / 65521 + seed) % 256, size - i < RUN ? size - i : RUN);
    return bytes;
}

unsigned long long counter(const char *name) {
    unsigned long long value = 0;
    OK(cudartLiteGetCounter(name, &value));
    return value;
}

size_t heap_in_use(void) {
#if __GLIBC_PREREQ(2, 33)
    return mallinfo2().uordblks + mallinfo2().hblkhd;
#else
    return (size_t)mallinfo().uordblks + (size_t)mallinfo().hblkhd;
#endif
}

static atomic_bool gate_open;

static void hold_stream(void *unused) {
    (void)unused;
    while (!gate_open)
        usleep(1000);
}

void close_gate(cudaStream_t stream) {
    gate_open = false;
    OK(cudaLaunchHostFunc(stream, hold_stream, NULL));
}

void open_gate(void) {
    gate_open = true;
}

int main(int argc, char **argv) {
    require_runtime("lite");
    set_number("CUDART_LITE_COPY_THREADS", 3);
    alarm(TIME_LIMIT_S);
    for (int i = 0; argc == 2 && i < case_count; i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].body();
            return EXIT_SUCCESS;
        }
    }
    fprintf(stderr, "usage: %s CASE\n", argv[0]);
    return EXIT_FAILURE;
}
