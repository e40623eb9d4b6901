#include "os/memory_view.h"

#include <limits.h>
#include <string.h>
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

void adopt_view(MemoryView *own, const MemoryView *wanted) {
    if (own->key_rights != wanted->key_rights)
        write_key_rights(wanted->key_rights);
    if (own->numa_policy != wanted->numa_policy ||
        memcmp(own->numa_nodes, wanted->numa_nodes, sizeof own->numa_nodes) != 0)
        syscall(SYS_set_mempolicy, wanted->numa_policy, wanted->numa_nodes,
                sizeof wanted->numa_nodes * CHAR_BIT);
    *own = *wanted;
}
