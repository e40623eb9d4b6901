/* The doctor's findings about the links between devices. */
#ifndef DOCTOR_PEERS_H
#define DOCTOR_PEERS_H

#include "cli/peers/links.h"
#include "cli/peers/topology.h"

typedef struct {
    Links links; /* empty with one device, unless it is timed */
    bool is_timed, has_verdict;
    Socket *sockets;
} Peers;

extern const char *const MEMORY_NAMES[MEMORY_KINDS];

/* NVLink, or the kind of the PCIe path. */
const char *kind_of_link(const Peers *peers, const Link *link);
/* True if direct copies are much slower than those through the host. */
bool is_slow(const Link *link);
/* Empty unless the link is faulty or slow. */
Causes causes_for(const Peers *peers, const Link *link);

#endif
