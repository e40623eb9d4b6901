#include "recorder/record.h"

#include "observe/table.h"
#include "recorder/contexts.h"
#include "recorder/process.h"
#include "recorder/threads.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    CLOSE_MEMFD_ON_EXEC = 1,
    LONGEST_TEXT = 16 << 10
};

enum {
    UNTRIED,
    RECORDING,
    NOT_RECORDING
};

ProcessRecord *record;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER, start_lock = PTHREAD_MUTEX_INITIALIZER;
static Table texts;
static bool tracing;
static atomic_int state;

void lock_record(void) {
    pthread_mutex_lock(&lock);
}

void unlock_record(void) {
    pthread_mutex_unlock(&lock);
}

bool is_record_free(const struct timespec *limit) {
    return pthread_mutex_timedlock(&lock, limit) == 0 && pthread_mutex_unlock(&lock) == 0;
}

Text intern(const char *text) {
    const size_t length = strnlen(text, LONGEST_TEXT);
    const uint64_t key = fold_bytes(0, text, length);
    lock_record();
    const Entry *known = table_find(&texts, key);
    Text result = known ? (Text)known->value : 0;
    if (!known && record->text_size + length < TEXT_ROOM &&
        table_add(&texts, (Entry){.key = key, .value = record->text_size})) {
        result = record->text_size;
        memcpy(record->texts + result, text, length);
        record->text_size += length + 1;
    }
    record->lost_detail |= result == 0;
    unlock_record();
    return result;
}

/* Anybody can take an abstract socket's name once the command has ended. Root's program may have
   become another user. */
static bool leads_to_own_user(int link) {
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    return getsockopt(link, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           (peer.uid == geteuid() || peer.uid == 0);
}

/* The command sees the connection even if no record follows, and says so. */
static int connect_to(const char *name) {
    struct sockaddr_un address;
    const socklen_t size = abstract_address(name, &address);
    const int link = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    /* The command's queue is full only if it has been stopped. */
    setsockopt(link, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = 1},
               sizeof(struct timeval));
    if (link < 0 ||
        (connect(link, (struct sockaddr *)&address, size) == 0 && leads_to_own_user(link)))
        return link;
    close(link);
    return -1;
}

static bool send_descriptor(int link, int file) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof file)] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *header = (struct cmsghdr *)control;
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof file), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &file, sizeof file);
    return sendmsg(link, &message, MSG_NOSIGNAL) == 1;
}

static int open_memory_file(void) {
    struct rlimit limit = {0};
    /* Past that limit, a write would kill the program. */
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= sizeof(ProcessRecord)
               ? (int)syscall(SYS_memfd_create, "cudart-lite-report", CLOSE_MEMFD_ON_EXEC)
               : -1;
}

static bool create_record(int link, const Surroundings *surroundings) {
    const int file = open_memory_file();
    if (file < 0)
        return false;
    void *memory = ftruncate(file, sizeof *record) == 0
                       ? mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    if (memory != MAP_FAILED) {
        record = memory;
        record->text_size = 1;
        describe_process(surroundings);
    }
    const bool sent = memory != MAP_FAILED && send_descriptor(link, file);
    close(file);
    return sent;
}

static bool start(const Surroundings *surroundings) {
    const char *name = getenv(REPORT_VARIABLE);
    const int link = name ? connect_to(name) : -1;
    if (link < 0)
        return false;
    tracing = strstr(name, TRACE_SUFFIX) != NULL;
    const bool created = create_record(link, surroundings);
    close(link);
    return created;
}

/* The loader is asked before our lock is taken, since a constructor may call us with its own. */
__attribute__((cold, noinline)) static bool try_to_start(void) {
    const int saved_errno = errno;
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    const Surroundings surroundings = look_around();
    pthread_mutex_lock(&start_lock);
    if (state == UNTRIED)
        state = start(&surroundings) ? RECORDING : NOT_RECORDING;
    pthread_mutex_unlock(&start_lock);
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
    return state == RECORDING;
}

bool is_recording(void) {
    return state == RECORDING || (state == UNTRIED && try_to_start());
}

bool is_tracing(void) {
    return tracing;
}

/* The parent's other threads are gone, and may have held the locks. */
static void start_over_in_child(void) {
    pthread_mutex_init(&lock, NULL);
    pthread_mutex_init(&start_lock, NULL);
    forget_every_table();
    forget_every_context();
    forget_own_thread();
    state = UNTRIED;
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    if (pthread_atfork(NULL, NULL, start_over_in_child) != 0)
        state = NOT_RECORDING;
}

void read_counters(void) {
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        __atomic_store_n(&record->counters[counter], counter_value(counter), __ATOMIC_RELAXED);
}
