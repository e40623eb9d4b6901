/* Finds the NUMA node of a device, and places memory there. */
#ifndef OS_NUMA_H
#define OS_NUMA_H

#include "os/cpu_budget.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    NO_NUMA_NODE = -1
};

/* Takes an address such as 0000:3B:00.0. Returns NO_NUMA_NODE if the system names none. */
int numa_node_of_pci_device(const char *bus_id);
/* Leaves the mask empty if the node is unknown. */
void cpus_of_numa_node(int node, CpuMask *cpus);
/* For untouched memory. Does nothing if this thread has a NUMA policy, as under numactl. */
void prefer_numa_node(void *memory, size_t size, int node);

#endif
