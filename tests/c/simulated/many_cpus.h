/* Lets a case use the default settings, on a machine that has too few CPUs for them. */
#ifndef TESTS_MANY_CPUS_H
#define TESTS_MANY_CPUS_H

#include "os/cpu_quota.h"
#include "worker_threads.h"

#include <sched.h>
#include <stdatomic.h>

static atomic_int pretended_cpus;

int sched_getaffinity(pid_t thread, size_t size, cpu_set_t *cpus) {
    const int result = NEXT(sched_getaffinity)(thread, size, cpus);
    for (int cpu = 0; pretended_cpus && result == 0 && cpu < (int)size * 8; cpu++)
        cpu < pretended_cpus ? CPU_SET_S(cpu, size, cpus) : CPU_CLR_S(cpu, size, cpus);
    return result;
}

static inline void use_the_defaults_with_cpus(int count) {
    if (find_cpu_quota("").cpus < count)
        exit(SKIPPED);
    OK(unsetenv("CUDART_LITE_COPY_THREADS"));
    pretended_cpus = count;
}

/* The case's time limit fails it if no upload is ever staged. */
static inline void copy_until_staged(size_t size) {
    unsigned char *host = pattern(size, 1);
    void *device = device_memory(size);
    for (const unsigned long long before = counter("ring.copies");
         counter("ring.copies") == before;)
        OK(cudaMemcpy(device, host, size, cudaMemcpyHostToDevice));
    OK(cudaFree(device));
    free(host);
}

#endif
