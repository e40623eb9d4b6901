#include "cli/report/collector.h"

#include "cli/report/sockets.h"
#include "os/clock.h"

#include <errno.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 5,
    SPARE_DESCRIPTORS = 64,
    /* Older kernel headers lack these. Linux 5.3 has the call, and 6.15 tells the status. */
    PIDFD_OPEN_CALL = 434,
    HAS_EXIT_STATUS = 8
};

typedef struct {
    uint64_t mask, cgroup;
    uint32_t ids[11];
    int32_t status;
} ProcessFacts;

#define GET_PROCESS_FACTS _IOWR(0xff, 11, ProcessFacts)
#define LISTENER SIZE_MAX

static bool watch(const Collector *collector, int descriptor, uint32_t mode, size_t index) {
    return epoll_ctl(collector->events, EPOLL_CTL_ADD, descriptor,
                     &(struct epoll_event){EPOLLIN | mode, {.u64 = index}}) == 0;
}

bool open_collector(Collector *collector, bool wants_trace) {
    const char *name = format("cudart-lite-%d-%lld%s", (int)getpid(), (long long)now_ns(),
                              wants_trace ? TRACE_SUFFIX : "");
    *collector = (Collector){.name = name, .listener = listen_at(name)};
    return collector->listener >= 0 && (collector->events = epoll_create1(EPOLL_CLOEXEC)) >= 0 &&
           watch(collector, collector->listener, 0, LISTENER) &&
           setenv(REPORT_VARIABLE, name, 1) == 0;
}

static const ProcessRecord *receive_record(int link) {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct stat facts;
    int file = -1;
    set_patience(link, PATIENCE_SECONDS);
    if (recvmsg(link, &message, MSG_CMSG_CLOEXEC) != 1 || message.msg_controllen == 0)
        return NULL;
    memcpy(&file, CMSG_DATA((struct cmsghdr *)control), sizeof file);
    void *record = fstat(file, &facts) == 0 && facts.st_size == sizeof(ProcessRecord)
                       ? mmap(NULL, sizeof(ProcessRecord), PROT_READ, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    close(file);
    return record == MAP_FAILED ? NULL : record;
}

/* The program has its own limit by now. */
static int open_handle(int pid) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    const int handle = (int)syscall(PIDFD_OPEN_CALL, pid, 0);
    if (handle < 0 || (rlim_t)handle + SPARE_DESCRIPTORS < limit.rlim_max)
        return handle;
    close(handle);
    return -1;
}

static void add_process(Collector *collector, int link, int pid) {
    const Process process = {.handle = open_handle(pid),
                             .record = receive_record(link),
                             .pid = pid,
                             .status = UNKNOWN,
                             .is_running = true};
    if (!process.record) {
        close(process.handle);
        collector->unrecorded++;
        return;
    }
    watch(collector, process.handle, EPOLLET, collector->count);
    collector->processes =
        with_room_for_more(collector->processes, collector->count, sizeof process);
    collector->processes[collector->count++] = process;
}

/* Root's program may have become another user. */
static void accept_all(Collector *collector) {
    for (int link = 0; (link = accept4(collector->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;
         close(link)) {
        const struct ucred peer = peer_of(link);
        if (peer.uid == geteuid() || geteuid() == 0)
            add_process(collector, link, peer.pid);
    }
}

/* The kernel tells the status once the parent has waited for it. */
static void ask_handle(Process *process) {
    ProcessFacts facts = {.mask = HAS_EXIT_STATUS};
    if (poll(&(struct pollfd){process->handle, POLLIN, 0}, 1, 0) <= 0)
        return;
    process->end_ns = process->end_ns ? process->end_ns : now_ns();
    process->is_running = false;
    const bool answers = ioctl(process->handle, GET_PROCESS_FACTS, &facts) == 0;
    if (answers && !(facts.mask & HAS_EXIT_STATUS))
        return;
    process->status = answers ? facts.status : process->status;
    close(process->handle);
    process->handle = -1;
}

void look_at(Process *process) {
    const ProcessRecord *record = process->record;
    if (process->handle >= 0)
        ask_handle(process);
    else if (process->is_running)
        process->is_running = kill(process->pid, 0) == 0 || errno == EPERM;
    if (process->status == UNKNOWN && record->has_exited && record->exit_status != UNKNOWN) {
        process->status = W_EXITCODE(record->exit_status & UINT8_MAX, 0);
        process->is_running &= process->handle >= 0;
    }
}

void collect(Collector *collector) {
    for (struct epoll_event event; epoll_wait(collector->events, &event, 1, 0) == 1;)
        if (event.data.u64 == LISTENER)
            accept_all(collector);
        else
            look_at(&collector->processes[event.data.u64]);
}

static bool has_variable(const char *path, const char *wanted) {
    FILE *file = fopen(path, "re");
    char *entry = NULL;
    size_t room = 0;
    bool found = false;
    while (file && !found && getdelim(&entry, &room, '\0', file) > 0)
        found = strcmp(entry, wanted) == 0;
    free(entry);
    if (file)
        fclose(file);
    return found;
}

static bool is_recorded(const Collector *collector, long pid) {
    for (size_t i = 0; i < collector->count; i++)
        if (collector->processes[i].pid == pid && collector->processes[i].is_running)
            return true;
    return false;
}

List find_others_running(const Collector *collector) {
    const char *wanted = format(REPORT_VARIABLE "=%s", collector->name);
    List pids = {0};
    glob_t files = {0};
    glob("/proc/[1-9]*/environ", 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const long pid = strtol(files.gl_pathv[i] + strlen("/proc/"), NULL, 10);
        if (has_variable(files.gl_pathv[i], wanted) && !is_recorded(collector, pid))
            append(&pids, format("%ld", pid));
    }
    globfree(&files);
    return pids;
}
