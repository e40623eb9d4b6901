#include "os/numa.h"

#include "os/first_line.h"
#include "os/memory_view.h"
#include "os/sandbox.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    DEFAULT_POLICY = 0,
    PREFERRED_POLICY = 1,
    LONGEST_PATH = 96,
    LONGEST_CPU_LIST = 1024
};

int numa_node_of_pci_device(const char *bus_id) {
    char path[LONGEST_PATH];
    char text[16];
    snprintf(path, sizeof path, "/sys/bus/pci/devices/%s/numa_node", bus_id);
    /* The driver writes hexadecimal digits in upper case, and the kernel in lower. */
    for (char *letter = path; *letter; letter++)
        if (*letter >= 'A' && *letter <= 'F')
            *letter += 'a' - 'A';
    return read_first_line(path, text, sizeof text) ? (int)strtol(text, NULL, 10) : NO_NUMA_NODE;
}

/* The list is like "0-15,32-47,50". */
void cpus_of_numa_node(int node, CpuMask *cpus) {
    char path[LONGEST_PATH];
    char list[LONGEST_CPU_LIST];
    *cpus = (CpuMask){0};
    snprintf(path, sizeof path, "/sys/devices/system/node/node%d/cpulist", node);
    if (node < 0 || !read_first_line(path, list, sizeof list))
        return;
    for (char *rest = list; *rest >= '0' && *rest <= '9'; rest += *rest == ',') {
        const long first = strtol(rest, &rest, 10);
        const long last = *rest == '-' ? strtol(rest + 1, &rest, 10) : first;
        for (long cpu = 0; cpu <= last && cpu < MOST_CPUS; cpu++)
            if (cpu >= first)
                CPU_SET_S(cpu, sizeof *cpus, cpus->sets);
    }
}

void prefer_numa_node(void *memory, size_t size, int node) {
    const size_t word_bits = sizeof(unsigned long) * CHAR_BIT;
    MemoryView view = view_of_this_thread();
    if (node < 0 || (size_t)node >= sizeof view.numa_nodes * CHAR_BIT ||
        view.numa_policy != DEFAULT_POLICY || may_be_sandboxed())
        return;
    view.numa_nodes[node / word_bits] = 1UL << node % word_bits;
    syscall(SYS_mbind, memory, size, PREFERRED_POLICY, view.numa_nodes,
            sizeof view.numa_nodes * CHAR_BIT, 0);
}
