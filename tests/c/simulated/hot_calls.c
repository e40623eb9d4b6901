/* Stands between the library and libc, to see what frequent calls ask of it. */
#include "check.h"
#include "fake_unit.h"

#include <dlfcn.h>
#include <link.h>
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

typedef int Visit(struct dl_phdr_info *, size_t, void *);

static Visit *wanted_visit;
static int files_visited;

static int count_visit(struct dl_phdr_info *file, size_t size, void *data) {
    files_visited++;
    return wanted_visit(file, size, data);
}

int dl_iterate_phdr(Visit *callback, void *data) {
    wanted_visit = callback;
    return ((int (*)(Visit *, void *))dlsym(RTLD_NEXT, "dl_iterate_phdr"))(count_visit, data);
}

CASE(a_library_is_searched_for_once_however_much_it_registers) {
    void *plugin = dlopen("libfake_plugin1.so", RTLD_NOW);
    TRUE(plugin);
    void **(*register_unit)(void) = (void **(*)(void))dlsym(plugin, "plugin_register");
    files_visited = 0;
    register_unit();
    TRUE(files_visited > 3);
    files_visited = 0;
    register_unit();
    EQUAL(files_visited, 1);
}
