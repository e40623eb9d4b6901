#include "os/exit_hook.h"

#include "os/visibility.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

/* What C++ uses for the destructors of thread-local objects. */
__attribute__((weak)) int __cxa_thread_atexit_impl(void (*run)(void *), void *data, void *in_file);

/* What atexit calls. ThreadSanitizer's own atexit forgets the file, and so misses its unloading. */
int __cxa_atexit(void (*run)(void *), void *data, void *file);
extern void *__dso_handle INTERNAL;

bool code_may_be_unloaded;

static _Atomic pid_t process;
static void (*hook)(void *);

bool is_forked_child(void) {
    return getpid() != process;
}

static void run_hook(void *data) {
    if (!is_forked_child())
        hook(data);
}

bool run_at_exit(void (*run)(void *), void *data) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!process) {
        hook = run;
        process = __cxa_atexit(run_hook, data, (void *)&__dso_handle) == 0 ? getpid() : 0;
    }
    pthread_mutex_unlock(&lock);
    return process != 0;
}

void run_first_at_exit(void (*run)(void *)) {
    static _Thread_local bool is_registered;
    if (!is_registered && __cxa_thread_atexit_impl && !code_may_be_unloaded)
        __cxa_thread_atexit_impl(run, NULL, &code_may_be_unloaded);
    is_registered = true;
}
