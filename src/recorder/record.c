#include "recorder/record.h"

#include "os/clock.h"
#include "os/settings.h"
#include "recorder/behind.h"
#include "recorder/python_line.h"
#include "recorder/table.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    CLOSE_MEMFD_ON_EXEC = 1,
    LONGEST_TEXT = 16 << 10
};

ProcessRecord *record;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Table texts;
static bool tracing;
static atomic_bool recording;

void lock_record(void) {
    pthread_mutex_lock(&lock);
}

void unlock_record(void) {
    pthread_mutex_unlock(&lock);
}

Text intern(const char *text) {
    const size_t length = strnlen(text, LONGEST_TEXT);
    uint64_t key = fold(0, length);
    for (size_t at = 0; at < length; at += sizeof key) {
        uint64_t word = 0;
        memcpy(&word, text + at, length - at < sizeof word ? length - at : sizeof word);
        key = fold(key, word);
    }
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

int open_memory_file(void) {
    struct rlimit limit = {0};
    /* Past that limit, a write would kill the program. */
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= sizeof(ProcessRecord)
               ? (int)syscall(SYS_memfd_create, "cudart-lite-report", CLOSE_MEMFD_ON_EXEC)
               : -1;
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
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const size_t length = strnlen(name, sizeof address.sun_path - 1);
    const int link = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    memcpy(address.sun_path + 1, name, length);
    if (link < 0 || (connect(link, (struct sockaddr *)&address,
                             offsetof(struct sockaddr_un, sun_path) + 1 + length) == 0 &&
                     leads_to_own_user(link)))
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

static void describe_process(void) {
    int version = 0;
    behind.cuDriverGetVersion(&version);
    record->pid = (uint32_t)getpid();
    record->driver_version = (uint32_t)version;
    record->text_size = 1;
    record->start_ns = now_ns();
    record->command = intern(program_invocation_short_name);
    record->is_python = find_python();
    record->caches_frees = settings.malloc_cache > 0;
}

static void stop_recording(void) {
    recording = false;
}

static void create_record(int link) {
    const int file = open_memory_file();
    if (file < 0)
        return;
    void *memory = ftruncate(file, sizeof *record) == 0
                       ? mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    if (memory != MAP_FAILED && pthread_atfork(NULL, NULL, stop_recording) == 0) {
        record = memory;
        describe_process();
        recording = send_descriptor(link, file);
    }
    close(file);
}

static void start(void) {
    const int saved_errno = errno;
    const char *name = getenv(REPORT_VARIABLE);
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    const int link = name ? connect_to(name) : -1;
    if (link >= 0) {
        tracing = strstr(name, TRACE_SUFFIX) != NULL;
        create_record(link);
        close(link);
    }
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
}

bool is_recording(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return recording;
}

bool is_tracing(void) {
    return tracing;
}

__attribute__((destructor)) static void note_exit(void) {
    if (recording)
        record->has_exited = true;
}

void read_counters(void) {
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        __atomic_store_n(&record->counters[counter], counter_value(counter), __ATOMIC_RELAXED);
}
