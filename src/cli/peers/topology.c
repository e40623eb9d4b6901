#include "cli/peers/topology.h"

#include "cli/process.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/pci_regs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CONFIG_BYTES = 4096,
    EXTENDED_CONFIG = 256,
    READABLE_BY_ANYONE = 64
};

static long number_in(const char *folder, const char *file, long otherwise) {
    const char *line = first_line_of(format("%s/%s", folder, file));
    return line ? strtol(line, NULL, 10) : otherwise;
}

/* Each line of the file gives a region's first and last address. */
static uint64_t size_of_bar1(const char *folder) {
    FILE *file = fopen(format("%s/resource", folder), "re");
    char line[128] = "";
    char *rest = line;
    bool is_read = true;
    if (!file)
        return 0;
    for (int bar = 0; bar <= 1 && is_read; bar++)
        is_read = fgets(line, sizeof line, file) != NULL;
    fclose(file);
    const uint64_t first = strtoull(line, &rest, 16);
    const uint64_t last = strtoull(rest, NULL, 16);
    return is_read && last > first ? last - first + 1 : 0;
}

/* A device's real folder lies in those of its bridges, below one such as pci0000:16. */
static void trace_path(const char *folder, Socket *socket) {
    const char *real = realpath(folder, NULL);
    const List parts = real ? split(folder_of(real), '/') : (List){0};
    const char *path = "";
    for (size_t i = 1; i < parts.count; i++) {
        const char *part = parts.items[i];
        path = format("%s/%s", path, part);
        if (starts_with(part, "pci") && strchr(part, ':')) {
            socket->host_bridge = path;
            socket->bridges = (List){0};
        } else if (socket->host_bridge) {
            append(&socket->bridges, path);
        }
    }
}

Socket examine_socket(const char *root, const char *bus_id, uint64_t memory_bytes) {
    char *name = format("%s", bus_id);
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    const char *folder = format("%s/sys/bus/pci/devices/%s", root, name);
    Socket socket = {.bus_id = name,
                     .numa_node = (int)number_in(folder, "numa_node", -1),
                     .lanes = (int)number_in(folder, "current_link_width", 0),
                     .most_lanes = (int)number_in(folder, "max_link_width", 0),
                     .iommu = first_line_of(format("%s/iommu_group/type", folder)),
                     .bar1_bytes = size_of_bar1(folder),
                     .memory_bytes = memory_bytes};
    trace_path(folder, &socket);
    return socket;
}

static size_t shared_bridges(const Socket *one, const Socket *other) {
    size_t count = 0;
    while (count < one->bridges.count && contains(&other->bridges, one->bridges.items[count]))
        count++;
    return count;
}

/* A switch shows as two levels of bridges: its upstream port, and a downstream port for each
 * device.
 */
const char *kind_of_path(const Socket *one, const Socket *other) {
    const size_t shared = shared_bridges(one, other);
    if (!one->host_bridge || !other->host_bridge)
        return "unknown";
    if (strcmp(one->host_bridge, other->host_bridge) != 0)
        return one->numa_node == other->numa_node ? "NODE" : "SYS";
    if (shared == 0)
        return "PHB";
    return one->bridges.count <= shared + 1 && other->bridges.count <= shared + 1 ? "PIX" : "PXB";
}

typedef enum {
    PASSES,
    REDIRECTS,
    UNREADABLE
} Acs;

static uint32_t register_at(const unsigned char *config, size_t offset) {
    const unsigned char *at = config + offset;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* The walk is bounded, since the list of capabilities may loop. */
static Acs acs_of(const char *bridge) {
    unsigned char config[CONFIG_BYTES + 8] = {0};
    const int file = open(format("%s/config", bridge), O_RDONLY | O_CLOEXEC);
    const ssize_t size = file >= 0 ? read(file, config, CONFIG_BYTES) : 0;
    if (file >= 0)
        close(file);
    size_t at = EXTENDED_CONFIG;
    for (int seen = 0; at >= EXTENDED_CONFIG && seen < CONFIG_BYTES / 4; seen++) {
        const uint32_t header = register_at(config, at);
        if (PCI_EXT_CAP_ID(header) == PCI_EXT_CAP_ID_ACS)
            return config[at + PCI_ACS_CTRL] & (PCI_ACS_RR | PCI_ACS_CR) ? REDIRECTS : PASSES;
        at = PCI_EXT_CAP_NEXT(header);
    }
    return size <= READABLE_BY_ANYONE ? UNREADABLE : PASSES;
}

static void add_cause(Causes *causes, const char *code, const char *message) {
    append(&causes->codes, code);
    append(&causes->messages, message);
}

/* Traffic turns round below the bridges that both share, so those do not count. */
static void look_at_bridges(const Socket *sockets[2], Causes *causes) {
    List found[UNREADABLE + 1] = {{0}};
    for (int side = 0; side < 2; side++)
        for (size_t i = shared_bridges(sockets[0], sockets[1]); i < sockets[side]->bridges.count;
             i++) {
            const char *bridge = sockets[side]->bridges.items[i];
            append(&found[acs_of(bridge)], strrchr(bridge, '/') + 1);
        }
    if (found[REDIRECTS].count)
        add_cause(causes, "acs",
                  format("ACS sends peer traffic up to the CPU at %s; turn it off in the "
                         "firmware's settings, or as root "
                         "with setpci -s BRIDGE ECAP_ACS+6.w=0",
                         some_of(&found[REDIRECTS])));
    if (found[UNREADABLE].count)
        add_cause(causes, "acs_unknown",
                  format("only root can see whether ACS is on at %s", some_of(&found[UNREADABLE])));
}

Causes find_causes(const Socket *one, const Socket *other) {
    const Socket *sockets[] = {one, other};
    const Socket *translated = NULL;
    Causes causes = {0};
    for (int side = 1; side >= 0; side--)
        if (sockets[side]->iommu && starts_with(sockets[side]->iommu, "DMA"))
            translated = sockets[side];
    if (translated)
        add_cause(&causes, "iommu",
                  format("the IOMMU translates the addresses of %s (mode %s); boot with iommu=pt, "
                         "or turn it off",
                         translated->bus_id, translated->iommu));
    look_at_bridges(sockets, &causes);
    for (int side = 0; side < 2; side++) {
        const Socket *socket = sockets[side];
        if (socket->bar1_bytes > 0 && socket->bar1_bytes < socket->memory_bytes)
            add_cause(&causes, "small_bar1",
                      format("the BAR1 window of %s covers %" PRIu64 " of its %" PRIu64
                             " MiB; turn on Resizable BAR and "
                             "Above 4G Decoding in the firmware's settings",
                             socket->bus_id, socket->bar1_bytes >> 20, socket->memory_bytes >> 20));
    }
    if (strcmp(kind_of_path(one, other), "SYS") == 0)
        add_cause(&causes, "other_node",
                  "the cards are on different NUMA nodes, between which many CPUs carry peer "
                  "traffic badly");
    return causes;
}
