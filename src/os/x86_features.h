/* What this x86 CPU can do. __builtin_cpu_supports would add 4.5 KB to the library. */
#ifndef OS_X86_FEATURES_H
#define OS_X86_FEATURES_H

#include <cpuid.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef enum {
    X86_AVX2 = 1,
    X86_CLDEMOTE = 2,
    X86_PROTECTION_KEYS = 4
} X86Feature;

/* AVX also needs an operating system that saves its registers. */
static inline bool saves_avx_registers(void) {
    enum {
        SSE_AND_AVX_STATE = 6
    };
    unsigned unused = 0;
    unsigned features = 0;
    unsigned saved_state = 0;
    if (!__get_cpuid(1, &unused, &unused, &features, &unused) || !(features & bit_OSXSAVE))
        return false;
    __asm__ volatile("xgetbv" : "=a"(saved_state), "=d"(unused) : "c"(0));
    return (saved_state & SSE_AND_AVX_STATE) == SSE_AND_AVX_STATE;
}

__attribute__((cold)) static inline int read_x86_features(void) {
    unsigned unused = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    __get_cpuid_count(7, 0, &unused, &ebx, &ecx, &unused);
    return (ebx & bit_AVX2 && saves_avx_registers() ? X86_AVX2 : 0) |
           (ecx & bit_CLDEMOTE ? X86_CLDEMOTE : 0) | (ecx & bit_OSPKE ? X86_PROTECTION_KEYS : 0);
}

/* The answer is cached, because CPUID is slow in a virtual machine. */
static inline bool has_x86_feature(X86Feature feature) {
    static atomic_int known = -1;
    if (known < 0)
        known = read_x86_features();
    return known & (int)feature;
}

#endif
