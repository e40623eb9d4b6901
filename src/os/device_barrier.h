#ifndef OS_DEVICE_BARRIER_H
#define OS_DEVICE_BARRIER_H

/* Orders this thread's earlier accesses to memory before its later ones, as a device sees them too.
   C's fences do not: they leave out non-temporal stores on x86, and on Arm they reach only the
   other CPUs. */
static inline void device_barrier(void) {
#if defined(__x86_64__)
    __asm__ volatile("sfence" ::: "memory");
#elif defined(__aarch64__)
    __asm__ volatile("dmb osh" ::: "memory");
#else
#error "This processor needs a barrier that orders against a device."
#endif
}

#endif
