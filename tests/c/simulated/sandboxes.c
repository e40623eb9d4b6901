/* Sandboxes and limits that would punish the program for what our threads do. These cases also run
   on a GPU. */
#include "round_trip.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define KILL(call)                                         \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 1), \
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP)

/* What systemd forbids with SystemCallFilter=@system-service and ~@resources, of the calls that we
   could want. It applies to this thread and those that it starts. */
static void enter_sandbox(void) {
    struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                  KILL(ioprio_set),
                                  KILL(mbind),
                                  KILL(mincore),
                                  KILL(sched_setaffinity),
                                  KILL(sched_setscheduler),
                                  KILL(set_mempolicy),
                                  KILL(setpriority),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    const struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
        exit(SKIPPED);
}

CASE(staging_and_pinning_start_inside_a_sandbox) {
    const size_t size = 32 * (size_t)MIB;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    OK(cudaFree(NULL));
    enter_sandbox();
    ROUND_TRIP_BY("ring.copies");
    OK(cudaHostRegister(pages, size, 0));
    EQUAL(counter("pin.prefaulted"), 1);
}

CASE(a_sandboxed_thread_does_not_move_the_workers) {
    cpu_set_t all;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    OK(sched_getaffinity(0, sizeof all, &all) || sched_setaffinity(0, sizeof one, &one));
    ROUND_TRIP_BY("ring.copies");
    OK(sched_setaffinity(0, sizeof all, &all));
    enter_sandbox();
    ROUND_TRIP_BY("ring.copies");
}

/* A real-time program locks all that it will map, and has only so much. */
CASE(nothing_is_taken_from_a_limit_on_locked_memory) {
    unsigned char *host = pattern(LARGE, 1);
    void *device = device_memory(LARGE);
    struct rlimit limit;
    OK(cudaMemset(device, 0, LARGE) || cudaMemcpy(host, device, 1, cudaMemcpyDefault));
    OK(getrlimit(RLIMIT_MEMLOCK, &limit));
    limit.rlim_cur = limit.rlim_cur < 256 * (rlim_t)MIB ? limit.rlim_cur : 256 * (rlim_t)MIB;
    /* A sanitizer ignores glibc's own function. */
    if (setrlimit(RLIMIT_MEMLOCK, &limit) != 0 || syscall(SYS_mlockall, MCL_FUTURE) != 0)
        exit(SKIPPED);
    OK(cudaMemcpy(device, host, LARGE, cudaMemcpyHostToDevice));
    EQUAL(counter("bypass.unavailable"), 1);
    OK(syscall(SYS_munlockall));
    ROUND_TRIP_BY("ring.copies");
    free(host);
}
