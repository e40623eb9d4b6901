/* A signal handler calls exit during a staged copy, and an exit handler then frees the buffer.
   These cases also run on a GPU. */
#include "round_trip.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    SIZE = 96 * MIB
};

static volatile char *buffer;
static pthread_t copier;

/* It ends the process itself, since the driver's lock may be held. */
static void unmap_the_buffer(void) {
    const bool was_copying = buffer[SIZE - 1] == 0;
    munmap((void *)buffer, SIZE);
    usleep(50000);
    _exit(was_copying ? EXIT_SUCCESS : SKIPPED);
}

static void *interrupt_once_bytes_arrive(void *unused) {
    char first = 0;
    /* Through the kernel, because a sanitizer would report a plain read as a race. */
    while (first == 0)
        OK(process_vm_readv(getpid(), &(struct iovec){&first, 1}, 1,
                            &(struct iovec){(void *)buffer, 1}, 1, 0) != 1);
    pthread_kill(copier, SIGUSR1);
    return unused;
}

static void leave(int number) {
    exit(number); // NOLINT(bugprone-signal-handler): programs do this
}

static void download_until_interrupted(void) {
    pthread_t interrupter;
    void *device = device_memory(SIZE);
    buffer = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ROUND_TRIP_BY("ring.copies");
    OK(cudaMemset(device, 1, SIZE));
    copier = pthread_self();
    TRUE(signal(SIGUSR1, leave) != SIG_ERR && atexit(unmap_the_buffer) == 0);
    OK(pthread_create(&interrupter, NULL, interrupt_once_bytes_arrive, NULL) ||
       pthread_detach(interrupter));
    OK(cudaMemcpy((void *)buffer, device, SIZE, cudaMemcpyDeviceToHost));
    EQUAL(counter("ring.copies"), 3);
    _exit(SKIPPED);
}

CASE(the_main_thread_exits_from_a_handler) {
    download_until_interrupted();
}

CASE(another_thread_exits_from_a_handler) {
    in_thread(download_until_interrupted);
}
