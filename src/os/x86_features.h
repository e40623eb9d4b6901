#ifndef OS_X86_FEATURES_H
#define OS_X86_FEATURES_H

#include <cpuid.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Tests a bit of ECX in CPUID leaf 7. The result is cached: CPUID is slow in a virtual machine. */
static inline bool has_x86_feature(unsigned bit) {
    static atomic_llong known = -1;
    if (known < 0) {
        unsigned unused = 0;
        unsigned features = 0;
        __get_cpuid_count(7, 0, &unused, &unused, &features, &unused);
        known = features;
    }
    return known & bit;
}

#endif
