#include "cli/peers/denial.h"

#include "cli/peers/verdict.h"
#include "os/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static List pairs_without_verdict(const Links *links, const Verdict *verdict) {
    List pairs = {0};
    for (const Link *link = links->links; link < links->links + links->link_count; link++) {
        const char *pair = name_of_pair(links, link);
        if (link->from < link->to && is_usable_pair(links, link) &&
            !contains(&verdict->sound, pair) && !contains(&verdict->broken, pair))
            append(&pairs, pair);
    }
    return pairs;
}

/* Returns the broken pairs. Ranks that start together queue for the lock, and find the verdict. */
static List check_links(List *untried) {
    Links links = list_links();
    bool is_stored = false;
    if (links.error)
        fprintf(stderr,
                "cudart-lite: no link was checked, since listing the devices gave %s; see "
                "cudart-lite doctor\n",
                links.error);
    if (has_usable_pair(&links))
        lock_verdict();
    Verdict verdict = read_verdict();
    if (pairs_without_verdict(&links, &verdict).count > 0) {
        try_links(&links, OFFERED_LINKS);
        verdict = update_verdict(&links, &is_stored);
    }
    unlock_verdict();
    close_links();
    *untried = pairs_without_verdict(&links, &verdict);
    return verdict.broken;
}

const char *shortened_pair(const char *pair) {
    const char *plus = strchr(pair, '+');
    return plus ? format("%.12s+%.12s", pair, plus + 1) : pair;
}

/* Returns those that it added. An enclosing launcher may have added them already. */
static List add_to_denied(const char **denied, List pairs) {
    List added = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        if (*denied && strstr(*denied, pairs.items[i]))
            continue;
        *denied = *denied ? format("%s,%s", *denied, pairs.items[i]) : pairs.items[i];
        append(&added, shortened_pair(pairs.items[i]));
    }
    return added;
}

static const char *reach_of(const Launch *launch) {
    if (launch->reason && !launch->serves_children)
        return " That has no effect here, as the program runs without cudart-lite.";
    return launch->front_reason
               ? " Without the driver front, that holds only for calls to our runtime."
               : "";
}

const char *settle_peer_setting(void) {
    const char *denied = denied_peers_setting();
    if (denied && strcmp(denied, EVERY_PAIR) == 0)
        setenv(PEER_VARIABLE, "off", 1);
    return denied;
}

void deny_broken_pairs(const Launch *launch, bool check) {
    if (launch->disabled || (!check && read_broken_pairs().count == 0))
        return;
    const char *denied = settle_peer_setting();
    if (denied && strcmp(denied, EVERY_PAIR) == 0)
        return;
    List untried = {0};
    const List broken = add_to_denied(&denied, check ? check_links(&untried) : read_broken_pairs());
    untried = add_to_denied(&denied, untried);
    if (broken.count + untried.count == 0)
        return;
    setenv(PEER_VARIABLE, denied, 1);
    fprintf(stderr,
            "cudart-lite: peer access is denied to %s%s%s. Their copies go through the host, and "
            "cudart-lite doctor says more.%s\n",
            broken.count ? format("%s, which failed the check", some_of(&broken)) : "",
            broken.count && untried.count ? ", and to " : "",
            untried.count ? format("%s, which could not be checked", some_of(&untried)) : "",
            reach_of(launch));
}
