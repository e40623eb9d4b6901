#include "cli/doctor/findings.h"
#include "cli/quoting.h"

#include <inttypes.h>
#include <stdio.h>

static void put_figure(const char *before, double value) {
    printf("%s%s", before, value > 0 ? format("%.3f", value) : "null");
}

static void put_count(const char *key, int64_t value, bool is_known) {
    printf(", \"%s\": %s", key, is_known ? format("%" PRId64, value) : "null");
}

void print_socket_as_json(const Peers *peers, int device) {
    if (device >= peers->links.card_count)
        return;
    const Card *card = &peers->links.cards[device];
    const Socket *socket = &peers->sockets[device];
    put_json_string(stdout, ", \"uuid\": ", uuid_text(&card->names));
    put_count("numa_node", socket->numa_node, socket->numa_node >= 0);
    put_count("pcie_lanes", socket->lanes, socket->lanes > 0);
    put_count("most_pcie_lanes", socket->most_lanes, socket->most_lanes > 0);
    put_count("bar1_bytes", (int64_t)socket->bar1_bytes, socket->bar1_bytes > 0);
    put_json_string(stdout, ", \"iommu\": ", socket->iommu);
    put_figure(", \"upload_gigabytes_per_second\": ", card->up);
    put_figure(", \"download_gigabytes_per_second\": ", card->down);
}

static void print_route(const char *key, const Route *route) {
    static const char *const RESULTS[] = {"untried", "sound",  "unavailable",
                                          "corrupt", "failed", "stuck"};
    static const char *const KINDS[] = {"plain", "pooled", "mapped", "ipc"};
    printf(",\n     \"%s\": ", key);
    put_figure("{\"one_way\": ", route->speed.one_way);
    put_figure(", \"both_ways\": ", route->speed.both_ways);
    put_figure(", \"microseconds\": ", route->speed.latency);
    for (Memory memory = PLAIN; memory < MEMORY_KINDS; memory++) {
        const Trial *trial = &route->trials[memory];
        const uint64_t *wrong = trial->wrong_bytes;
        printf(",\n       \"%s\": {\"result\": \"%s\"", KINDS[memory], RESULTS[trial->result]);
        put_json_string(stdout, ", \"error\": ", trial->error);
        put_count("copy_reads", (int64_t)wrong[COPY_READS], true);
        put_count("kernel_reads", (int64_t)wrong[KERNEL_READS], true);
        put_count("copy_writes", (int64_t)wrong[COPY_WRITES], true);
        put_count("kernel_writes", (int64_t)wrong[KERNEL_WRITES], true);
        putchar('}');
    }
    putchar('}');
}

/* Those on the way from the link's first device to its second, whichever of them moved them. */
static uint64_t wrong_bytes_along(const Links *links, const Link *link) {
    const Link *back = link_between(links, link->to, link->from);
    uint64_t total = 0;
    for (int i = 0; i < 2 * MEMORY_KINDS; i++) {
        const uint64_t *written = link->routes[i % 2].trials[i / 2].wrong_bytes;
        const uint64_t *read = back->routes[i % 2].trials[i / 2].wrong_bytes;
        total +=
            written[COPY_WRITES] + written[KERNEL_WRITES] + read[COPY_READS] + read[KERNEL_READS];
    }
    return total;
}

static const char *first_error(const Link *link) {
    const char *error = NULL;
    for (int with_access = 1; with_access >= 0; with_access--) {
        Memory memory = PLAIN;
        worst_of(&link->routes[with_access], &memory);
        const Trial *trial = &link->routes[with_access].trials[memory];
        error = trial->error ? trial->error : error;
    }
    return error;
}

static void print_link(const Peers *peers, const Link *link) {
    const Causes causes = causes_for(peers, link);
    const bool has_access = link->offered && !link->denied;
    printf("\n    {\"from\": %d, \"to\": %d, \"access\": %s, \"denied\": %s, \"kind\": \"%s\"",
           link->from, link->to, truth(has_access), truth(link->denied), kind_of_link(peers, link));
    if (peers->is_timed)
        printf(", \"gigabytes_per_second\": %.3f", link->routes[has_access].speed.one_way);
    put_count("wrong_bytes", (int64_t)wrong_bytes_along(&peers->links, link), true);
    put_json_string(stdout, ", \"error\": ", first_error(link));
    fputs(", \"causes\": [", stdout);
    for (size_t i = 0; i < causes.codes.count; i++)
        put_json_string(stdout, i ? ", " : "", causes.codes.items[i]);
    putchar(']');
    print_route("direct", &link->routes[true]);
    print_route("through_host", &link->routes[false]);
    putchar('}');
}

void print_peers_as_json(const Peers *peers) {
    fputs(",\n  \"peers\": [", stdout);
    for (int i = 0; i < peers->links.link_count; i++) {
        fputs(i ? "," : "", stdout);
        print_link(peers, &peers->links.links[i]);
    }
    putchar(']');
}
