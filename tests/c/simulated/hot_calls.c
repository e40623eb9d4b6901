/* Stands between the library and libc, to see that hot calls neither lock nor allocate. */
#include "check.h"
#include "fake_unit.h"

#include <dlfcn.h>
#include <pthread.h>

void *__libc_malloc(size_t size);

static _Thread_local bool watching;
static int slow_steps;

static void note_caller(void *caller) {
    Dl_info info;
    if (watching && dladdr(caller, &info) && strstr(info.dli_fname, "libcudart"))
        slow_steps++;
}

int pthread_mutex_lock(pthread_mutex_t *mutex) {
    static int (*next)(pthread_mutex_t *);
    if (!next)
        next = (int (*)(pthread_mutex_t *))dlsym(RTLD_NEXT, "pthread_mutex_lock");
    note_caller(__builtin_return_address(0));
    return next(mutex);
}

void *malloc(size_t size) {
    note_caller(__builtin_return_address(0));
    return __libc_malloc(size);
}

static Wrapper wrapper = WRAPPER(1);
static char stub;
static int shadow;

static void make_hot_calls(void *memory, cudaEvent_t event) {
    dim3 shape = {1, 1, 1};
    size_t shared = 0;
    cudaStream_t stream = NULL;
    OK(cudaSetDevice(1));
    OK(cudaSetDevice(0));
    EQUAL(current_device(), 0);
    OK(launch(&stub));
    OK(__cudaPushCallConfiguration(shape, shape, 0, NULL));
    OK(__cudaPopCallConfiguration(&shape, &shape, &shared, (void *)&stream));
    OK(cudaMemcpyAsync(memory, &shape, sizeof shape, cudaMemcpyHostToDevice, NULL));
    OK(cudaMemcpyToSymbolAsync(&shadow, &shape, sizeof shadow, 0, cudaMemcpyHostToDevice, NULL));
    OK(cudaMemcpyPeerAsync(memory, 0, memory, 0, 1, NULL));
    OK(cudaMemcpy(&shared, memory, sizeof shared, cudaMemcpyDeviceToHost));
    OK(cudaEventRecord(event, NULL));
    OK(cudaEventSynchronize(event));
    OK(cudaStreamSynchronize(NULL));
    OK(cudaGetLastError());
}

CASE(hot_calls_neither_lock_nor_allocate) {
    cudaEvent_t event = NULL;
    set_number("SIM_DEVICES", 2);
    void **fatbin = register_kernel(&wrapper, &stub, "kernel");
    __cudaRegisterVar(fatbin, (char *)&shadow, "shadow", "shadow", 0, sizeof shadow, 0, 0);
    void *memory = device_memory(64);
    OK(cudaEventCreate(&event));
    watching = true;
    make_hot_calls(memory, event);
    TRUE(slow_steps > 0); /* the first time, which shows that the watch works */
    slow_steps = 0;
    make_hot_calls(memory, event);
    EQUAL(slow_steps, 0);
}
