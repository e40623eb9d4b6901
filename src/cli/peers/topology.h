/* What the kernel shows of the way between cards. `root` is the folder that holds sys: "" but in
   tests. */
#ifndef PEERS_TOPOLOGY_H
#define PEERS_TOPOLOGY_H

#include "cli/text.h"

#include <stdint.h>

/* Where the kernel does not say, a text is NULL, the node -1, and any other number 0. */
typedef struct {
    const char *bus_id; /* as the kernel writes it */
    const char *host_bridge;
    List bridges; /* their folders, from the root port down */
    int numa_node, lanes, most_lanes;
    const char *iommu; /* the type of its group, such as DMA-FQ or identity */
    uint64_t bar1_bytes, memory_bytes;
} Socket;

Socket examine_socket(const char *root, const char *bus_id, uint64_t memory_bytes);
/* Returns nvidia-smi's name for it: PIX, PXB, PHB, NODE or SYS; or "unknown". */
const char *kind_of_path(const Socket *one, const Socket *other);

typedef struct {
    List codes, messages;
} Causes;

/* What could break or slow PCIe traffic between the two. */
Causes find_causes(const Socket *one, const Socket *other);

#endif
