/* Checks the links, and turns what the trials found into problems with their causes and cures. */
#include "cli/doctor/findings.h"
#include "cli/peers/denial.h"
#include "cli/peers/verdict.h"
#include "cli/quoting.h"

#include <stdlib.h>
#include <string.h>

const char *const MEMORY_NAMES[] = {"plain", "pooled", "mapped", "IPC"};

/* Over PCIe, devices have no native atomics with each other. */
const char *kind_of_link(const Peers *peers, const Link *link) {
    return link->has_native_atomics
               ? "NVLink"
               : kind_of_path(&peers->sockets[link->from], &peers->sockets[link->to]);
}

/* The margin is for noise, and for links where both ways are about as good. */
bool is_slow(const Link *link) {
    const double direct = link->routes[true].speed.one_way;
    return direct > 0 && 2 * direct < link->routes[false].speed.one_way;
}

Causes causes_for(const Peers *peers, const Link *link) {
    const bool is_troubled = is_slow(link) || result_for_pair(&peers->links, link) >= CORRUPT;
    return is_troubled && !link->has_native_atomics
               ? find_causes(&peers->sockets[link->from], &peers->sockets[link->to])
               : (Causes){0};
}

static const char *explain(const Peers *peers, const Link *link) {
    const Causes causes = causes_for(peers, link);
    const char *text = "";
    for (size_t i = 0; i < causes.messages.count; i++)
        text = format("%s%s%s", text, i ? ". Also, " : "This machine shows that ",
                      causes.messages.items[i]);
    if (link->has_native_atomics)
        return "They are joined by NVLink, so see nvidia-smi nvlink -e, and the fabric manager's "
               "log";
    return *text ? text
                 : "The usual cause is the IOMMU or ACS on their PCIe path. Neither shows here, "
                   "but a virtual machine hides its host's";
}

static const char *setting_for(const Peers *peers, const Link *link) {
    return format(PEER_VARIABLE "=%s", shortened_pair(name_of_pair(&peers->links, link)));
}

static const char *cure_for(const Peers *peers, const Link *link, bool with_access) {
    if (!with_access)
        return "Access was off, so denying it is no cure; see what dmesg says";
    return peers->has_verdict
               ? format("Until the next boot, cudart-lite run denies this pair. %s does so always",
                        setting_for(peers, link))
               : format("To avoid the link, set %s", setting_for(peers, link));
}

/* Names the first direction in which bytes went wrong, and what carried them. */
static const char *describe_corruption(const Link *link, const Trial *trial, bool with_access) {
    const uint64_t *wrong = trial->wrong_bytes;
    const bool writes = wrong[COPY_WRITES] || wrong[KERNEL_WRITES];
    const bool by_copies = !with_access || wrong[writes ? COPY_WRITES : COPY_READS];
    return format("%s from device %d to device %d report success but deliver wrong bytes",
                  by_copies ? "copies"
                  : writes  ? "a kernel's writes"
                            : "a kernel's reads",
                  writes ? link->from : link->to, writes ? link->to : link->from);
}

/* A pair is denied as a whole, so its first fault is its one problem. */
static bool judge_route(Report *report, const Link *link, bool with_access) {
    Memory memory = PLAIN;
    const Result result = worst_of(&link->routes[with_access], &memory);
    const Trial *trial = &link->routes[with_access].trials[memory];
    if (result < CORRUPT)
        return false;
    const char *fault =
        result == CORRUPT ? describe_corruption(link, trial, with_access)
                          : format("transfers between devices %d and %d %s: %s", link->from,
                                   link->to, result == STUCK ? "never end" : "fail", trial->error);
    add_problem(
        report,
        result == CORRUPT ? "peer_corrupt"
        : result == STUCK ? "peer_stuck"
                          : "peer_failed",
        format("%s (%s memory, %s). %s. %s", fault, MEMORY_NAMES[memory],
               with_access ? format("with access from device %d", link->from) : "through the host",
               explain(&report->peers, link), cure_for(&report->peers, link, with_access)));
    return true;
}

static void judge_pair(Report *report, const Link *both[2]) {
    const Peers *peers = &report->peers;
    for (int i = 0; i < 4; i++)
        if (judge_route(report, both[i % 2], i >= 2))
            return;
    for (int i = 0; i < 4; i++) {
        const Trial *plain = &both[i % 2]->routes[i >= 2].trials[PLAIN];
        if (plain->result == UNAVAILABLE) {
            add_problem(report, "peer_failed",
                        format("the link between devices %d and %d cannot be tried: %s; check that "
                               "both are free to use",
                               both[0]->from, both[0]->to, plain->error));
            return;
        }
    }
    const Link *slow = is_slow(both[0]) ? both[0] : both[1];
    if (is_slow(slow))
        add_problem(report, "peer_slow",
                    format("copies from device %d to device %d run at %.1f GB/s with peer access, "
                           "and at %.1f through the host. %s. To avoid the link, set %s",
                           slow->from, slow->to, slow->routes[true].speed.one_way,
                           slow->routes[false].speed.one_way, explain(peers, slow),
                           setting_for(peers, slow)));
}

/* One note for each kind of memory is enough. */
static void note_untried_memory(Report *report, Memory memory) {
    const Links *links = &report->peers.links;
    for (int i = 0; i < 2 * links->link_count; i++) {
        const Link *link = &links->links[i / 2];
        const Trial *trial = &link->routes[i % 2].trials[memory];
        if (trial->result == UNAVAILABLE) {
            append(
                &report->notes,
                format(
                    "%s memory could not be tried on every link; from device %d to %d it gave %s",
                    MEMORY_NAMES[memory], link->from, link->to, trial->error));
            return;
        }
    }
}

static void judge_links(Report *report) {
    const Links *links = &report->peers.links;
    List abandoned = {0};
    for (const Link *link = links->links; link < links->links + links->link_count; link++) {
        const Link *both[] = {link, link_between(links, link->to, link->from)};
        if (link->from > link->to)
            continue;
        judge_pair(report, both);
        if (both[0]->abandoned || both[1]->abandoned)
            append(&abandoned, format("%d and %d", link->from, link->to));
    }
    if (abandoned.count)
        add_problem(report, "peer_untried",
                    format("so many links hung or failed that the check gave up, and counts the "
                           "rest as broken: devices %s",
                           some_of(&abandoned)));
    for (int device = 0; device < links->card_count; device++) {
        const Trial *trial = &links->cards[device].host_trial;
        if (trial->result >= CORRUPT)
            add_problem(report, trial->error ? "device_failed" : "device_corrupt",
                        format("copies between pinned memory and device %d gave %s; see what "
                               "nvidia-smi -q and dmesg say",
                               device, trial->error ? trial->error : "wrong bytes"));
    }
    for (Memory memory = POOLED; memory < MEMORY_KINDS; memory++)
        note_untried_memory(report, memory);
}

/* The driver stops at the first entry that it cannot use. A negative one does that on purpose. */
static void note_hidden_devices(Report *report) {
    const char *wanted = getenv("CUDA_VISIBLE_DEVICES");
    const List entries = split(wanted ? wanted : "", ',');
    int named = 0;
    while ((size_t)named < entries.count && !strchr("-", *entries.items[named]))
        named++;
    if (wanted && named > report->machine.device_count)
        append(&report->notes,
               format("CUDA_VISIBLE_DEVICES names %d devices, but the driver shows %d; %s", named,
                      report->machine.device_count,
                      strstr(wanted, "MIG-")
                          ? "it limits the MIG instances that one process can use, so give each "
                            "its own process"
                          : format("it ignores the entries from the first that it cannot use, such "
                                   "as \"%s\"",
                                   printable(entries.items[report->machine.device_count]))));
}

void examine_peers(Report *report, bool timed) {
    const Machine *machine = &report->machine;
    Peers *peers = &report->peers;
    if (machine->device_count > 0)
        note_hidden_devices(report);
    if (machine->device_count < (timed ? 1 : 2))
        return;
    peers->links = list_links();
    if (peers->links.card_count != machine->device_count) {
        close_links();
        add_problem(report, "peer_failed",
                    format("the links cannot be tried: %s",
                           peers->links.error ? peers->links.error
                                              : "a second process sees other devices"));
        peers->links = (Links){0};
        return;
    }
    peers->is_timed = timed;
    peers->sockets = new_array((size_t)machine->device_count, sizeof *peers->sockets);
    for (int i = 0; i < machine->device_count; i++)
        peers->sockets[i] =
            examine_socket("", machine->devices[i].bus_id, machine->devices[i].memory);
    try_links(&peers->links, timed ? EVERY_LINK_TIMED : EVERY_LINK);
    if (has_usable_pair(&peers->links)) {
        lock_verdict();
        update_verdict(&peers->links, &peers->has_verdict);
        unlock_verdict();
    }
    judge_links(report);
}
