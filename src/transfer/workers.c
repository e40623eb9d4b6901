#include "transfer/workers.h"

#include "core/runtime.h"
#include "core/settings.h"
#include "transfer/cpu_budget.h"
#include "transfer/slots.h"
#include "transfer/spin.h"
#include "transfer/streaming_copy.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <stdalign.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    DEFAULT_WORKERS = 8,
    PIECE_SIZE = 128 << 10,
    QUEUE_LENGTH = SLOT_COUNT * (SLOT_SIZE / PIECE_SIZE),
    IDLE_POLL_NS = 200000,
};
_Static_assert((QUEUE_LENGTH & (QUEUE_LENGTH - 1)) == 0, "the queue's counters wrap around");

typedef struct {
    char *to;
    const char *from;
    size_t size;
    atomic_uint *unfinished;
} Piece;

static Piece queue[QUEUE_LENGTH];
static alignas(CACHE_LINE) atomic_uint submitted;
static alignas(CACHE_LINE) atomic_uint claimed;
static alignas(CACHE_LINE) atomic_uint wake_count; /* the futex word */
static atomic_uint sleepers;
static atomic_bool copy_in_progress;
static atomic_int worker_count;

bool workers_help(void) {
    unsigned next = claimed;
    do {
        if (next == submitted)
            return false;
    } while (!atomic_compare_exchange_weak(&claimed, &next, next + 1));
    const Piece piece = queue[next % QUEUE_LENGTH];
    streaming_copy(piece.to, piece.from, piece.size);
    --*piece.unfinished;
    return true;
}

static void sleep_until_woken(void) {
    const unsigned seen = wake_count;
    sleepers++;
    if (claimed == submitted)
        syscall(SYS_futex, &wake_count, FUTEX_WAIT_PRIVATE, seen, NULL, NULL, 0);
    sleepers--;
}

static void wake_sleepers(void) {
    if (sleepers == 0)
        return;
    wake_count++;
    syscall(SYS_futex, &wake_count, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

static void *work(void *unused) {
    pthread_setname_np(pthread_self(), "cudart-copy");
    for (;;) {
        for (int64_t busy = now_ns(); copy_in_progress && now_ns() - busy < IDLE_POLL_NS;) {
            if (workers_help())
                busy = now_ns();
            else
                cpu_relax();
        }
        sleep_until_woken();
    }
    return unused;
}

/* The caller moves bytes too, so it needs a CPU of its own. */
static int workers_allowed(void) {
    const int setting = copy_threads_setting();
    if (setting != SETTING_UNSET)
        return setting;
    const int spare_cpus = usable_cpus() - 1;
    return spare_cpus < DEFAULT_WORKERS ? spare_cpus : DEFAULT_WORKERS;
}

bool workers_wanted(void) {
    return worker_count > 0 || workers_allowed() > 0;
}

bool workers_start(void) {
    if (worker_count > 0)
        return true;
    /* Signals meant for the program go to its own threads. A fault on its memory must still reach
       its handler, which may repair the page. */
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    pthread_t thread;
    for (int wanted = workers_allowed();
         worker_count < wanted && pthread_create(&thread, NULL, work, NULL) == 0; worker_count++)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return worker_count > 0;
}

void workers_wake(void) {
    copy_in_progress = true;
    wake_sleepers();
}

void workers_dismiss(void) {
    copy_in_progress = false;
}

void workers_submit(char *to, const char *from, size_t size, atomic_uint *unfinished) {
    unsigned next = submitted;
    *unfinished = (unsigned)((size - 1) / PIECE_SIZE + 1);
    for (size_t offset = 0; offset < size; offset += PIECE_SIZE) {
        const size_t piece_size = size - offset < PIECE_SIZE ? size - offset : PIECE_SIZE;
        queue[next++ % QUEUE_LENGTH] = (Piece){to + offset, from + offset, piece_size, unfinished};
    }
    submitted = next;
    wake_sleepers();
}
