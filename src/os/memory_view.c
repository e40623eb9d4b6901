#include "os/memory_view.h"

#include "os/sandbox.h"

#include <limits.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__)
#include "os/x86_features.h"

#include <immintrin.h>

__attribute__((target("pku"))) static unsigned read_key_rights(void) {
    return has_x86_feature(X86_PROTECTION_KEYS) ? _rdpkru_u32() : 0;
}

__attribute__((target("pku"))) static void write_key_rights(unsigned rights) {
    _wrpkru(rights);
}

#else

static unsigned read_key_rights(void) {
    return 0;
}

static void write_key_rights(unsigned rights) {
    (void)rights;
}

#endif

MemoryView view_of_this_thread(void) {
    MemoryView view = {.key_rights = read_key_rights()};
    syscall(SYS_get_mempolicy, &view.numa_policy, view.numa_nodes,
            sizeof view.numa_nodes * CHAR_BIT, NULL, 0);
    return view;
}

static bool same_numa_policy(const MemoryView *one, const MemoryView *other) {
    bool same = one->numa_policy == other->numa_policy;
    for (size_t i = 0; i < sizeof one->numa_nodes / sizeof *one->numa_nodes; i++)
        same &= one->numa_nodes[i] == other->numa_nodes[i];
    return same;
}

void adopt_view(MemoryView *own, const MemoryView *wanted) {
    if (own->key_rights != wanted->key_rights)
        write_key_rights(wanted->key_rights);
    own->key_rights = wanted->key_rights;
    if (same_numa_policy(own, wanted))
        return;
    if (!may_be_sandboxed())
        syscall(SYS_set_mempolicy, wanted->numa_policy, wanted->numa_nodes,
                sizeof wanted->numa_nodes * CHAR_BIT);
    *own = *wanted;
}
