/* A libcuda.so.1 on host memory, and the controls that tests have over it.

   It models the driver, never the runtime, and runs no device code. The environment shapes it:
     SIM_DEVICES         how many devices there are (1)
     SIM_ISLAND          devices reach each other within groups of this size (all)
     SIM_BUSY            a bit for each device that refuses a context
     SIM_TAKEN           how many GiB of each device other processes hold (0)
     SIM_COHERENT        a bit for each device that uses the host's page tables
     SIM_CARDS           a digit for each device: the card that it is, and is named as (0123...)
     SIM_NVLINK          if 1, peers have native atomics
     SIM_CORRUPT         links, as in 01,20 or all, each from its first device to its second: while
                         access is on, what crosses them loses its last byte
     SIM_DROP            the same, but every second crossing does nothing
     SIM_HANG, SIM_SLOW, SIM_BREAK  the same, but it never ends, runs at 0.25 GB/s, or faults
     SIM_FAULTS_ONLY     limits those five to copies, kernels, plain, pooled, mapped or ipc. With
                         host, they apply while access is off instead
     SIM_MOST_PEERS      how many peers a context may enable (8)
     SIM_CAPABILITY      the compute capability of the devices (90)
     SIM_FAULTING_KERNEL a kernel whose name contains this faults, 0.1 s after it starts
     SIM_ENDLESS_KERNEL  a kernel whose name contains this runs for an hour
     SIM_IDLE_KERNELS    if 1, the doctor's kernel does nothing either
     SIM_LAUNCH_ERROR    what every launch of a kernel returns (0)
     SIM_LAUNCH_RETURNS_EARLY  if 1, a graph's launch does not wait for a pageable download in it
     SIM_COPIES_RUN_AHEAD  if 1, a graph's copies ignore its memory operations, but for the last
     SIM_MPS             if 1, the devices are shared through MPS
     SIM_NO_REGISTERING  if 1, host memory cannot be registered, as with confidential computing
     SIM_OTHER_ADDRESSES if 1, a device sees registered memory at another address, as on WSL2
     SIM_BARE            if 1, nothing is modelled but what it takes to bind a context
     SIM_MISSING         a function that cuGetProcAddress does not know
     SIM_DRIVER_VERSION  what cuDriverGetVersion reports, and the latest signatures known (13000)
     SIM_FINDS_ITSELF_BY_NAME  if 1, lookups search whatever library is called libcuda.so.1
     CUDA_LAUNCH_BLOCKING  if 1, a launch returns only when its work has run
     SIM_INIT_ERROR      what cuInit returns (0) */
#ifndef SIM_SIM_H
#define SIM_SIM_H

#include <cuda.h>
#include <stdbool.h>

/* Functions are named without their version suffix, as "cuMemAlloc". */
unsigned sim_calls(const char *function);
/* After `spared` more calls of the function, the next one fails. */
void sim_fail(const char *function, unsigned spared, CUresult error);
/* The same among the calls of all functions; success cancels it. */
void sim_fail_any(unsigned spared, CUresult error);
/* The one that then failed, or null. */
const char *sim_failed_function(void);
/* After `spared` more calls of the function, the next one runs `action` first, on its thread. */
void sim_intercept(const char *function, unsigned spared, void (*action)(void));

/* While it is locked, calls wait, as they do when another thread holds the real driver's lock. */
void sim_lock_driver(bool locked);

/* Before the first call: answers lookups of this version of a function with the test's own. */
void sim_provide(const char *function, int version, void *implementation);

enum {
    SIM_MOST_ARGUMENTS = 9
};

typedef struct {
    const char *function;
    int version;
    unsigned long long arguments[SIM_MOST_ARGUMENTS];
} SimCall;

/* A function that is not modelled succeeds and only notes this, for the calling thread. */
SimCall sim_last_unmodelled_call(void);
/* Sets their result in place of success, and forgets the last. */
void sim_answer_unmodelled_calls(CUresult answer);

int sim_primary_references(int device);
bool sim_primary_active(int device);
bool sim_peer_enabled(int device, int peer);
/* As after a kernel's fault: work in the current context fails with this from now on. */
void sim_fault(CUresult error);
/* Waits so far in which the real driver would have kept a core busy. */
unsigned sim_spinning_waits(void);
unsigned sim_live_events(void);
unsigned sim_live_executable_graphs(void);
/* Of every kind, but for registered memory. */
unsigned sim_live_allocations(void);
size_t sim_registered_bytes(void);
unsigned sim_live_libraries(void);
unsigned sim_queued_work(void);

typedef struct {
    const char *name;
    int image; /* the first word of the fatbin that the kernel came from */
    CUlaunchConfig config;
    void **arguments;
} SimLaunch;

/* The calling thread's latest. */
SimLaunch sim_last_launch(void);

#endif
