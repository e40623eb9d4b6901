#include "cli/doctor/findings.h"

#include <inttypes.h>
#include <stdio.h>

typedef const char *Cell(const Peers *peers, const Link *link);

static void print_matrix(const Peers *peers, const char *title, int width, Cell *cell) {
    const Links *links = &peers->links;
    printf("%s:\n    ", title);
    for (int to = 0; to < links->card_count; to++)
        printf(" %*d", width, to);
    for (int from = 0; from < links->card_count; from++) {
        printf("\n%4d", from);
        for (int to = 0; to < links->card_count; to++)
            printf(" %*s", width, to == from ? "-" : cell(peers, link_between(links, from, to)));
    }
    putchar('\n');
}

static const char *access_cell(const Peers *peers, const Link *link) {
    const Result result = result_for_pair(&peers->links, link);
    return result >= CORRUPT ? "BROKEN"
           : !link->offered  ? "no"
           : link->denied    ? "denied"
           : result == SOUND ? "yes"
                             : "untried";
}

static const char *figure(double value) {
    return value > 0 ? format("%.1f", value) : "-";
}

#define SPEED_CELL(field)                                                   \
    static const char *field##_cell(const Peers *peers, const Link *link) { \
        (void)peers;                                                        \
        return format("%s/%s", figure(link->routes[true].speed.field),      \
                      figure(link->routes[false].speed.field));             \
    }
SPEED_CELL(one_way)
SPEED_CELL(both_ways)
SPEED_CELL(latency)

void print_socket_as_text(const Peers *peers, int device) {
    if (!peers->is_timed)
        return;
    const Card *card = &peers->links.cards[device];
    const Socket *socket = &peers->sockets[device];
    printf("  %s, NUMA node %s", uuid_text(&card->names),
           socket->numa_node < 0 ? "unknown" : format("%d", socket->numa_node));
    if (socket->lanes > 0)
        printf(", %d of %d PCIe lanes", socket->lanes, socket->most_lanes);
    if (socket->bar1_bytes)
        printf(", BAR1 of %" PRIu64 " MiB", socket->bar1_bytes >> 20);
    if (socket->iommu)
        printf(", IOMMU mode %s", socket->iommu);
    printf("\n  Pinned copies: %s GB/s up, %s down\n", figure(card->up), figure(card->down));
}

void print_peers_as_text(const Peers *peers) {
    if (peers->is_timed && peers->links.link_count == 0)
        puts("With one device there is no pair to try.");
    if (peers->links.link_count == 0)
        return;
    print_matrix(peers, "Peer access, from each row's device, with every byte checked", 7,
                 access_cell);
    if (!peers->is_timed)
        return;
    print_matrix(peers,
                 "Links (PIX: one switch; PXB: several; PHB: a host bridge; NODE: several; SYS: "
                 "between NUMA nodes)",
                 7, kind_of_link);
    print_matrix(peers, "GB/s one way, directly/through the host", 11, one_way_cell);
    print_matrix(peers, "GB/s both ways together, directly/through the host", 11, both_ways_cell);
    print_matrix(peers, "Microseconds for four bytes and a wait, directly/through the host", 11,
                 latency_cell);
}
