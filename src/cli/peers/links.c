/* What the trials say about a link or a pair. */
#include "cli/peers/links.h"

#include "cli/text.h"

Link *link_between(const Links *links, int from, int to) {
    return &links->links[from * (links->card_count - 1) + to - (to > from)];
}

Result worst_of(const Route *route, Memory *memory) {
    *memory = PLAIN;
    for (Memory kind = PLAIN; kind < MEMORY_KINDS; kind++)
        if (route->trials[kind].result > route->trials[*memory].result &&
            route->trials[kind].result >= CORRUPT)
            *memory = kind;
    return route->trials[*memory].result;
}

Result result_for_pair(const Links *links, const Link *link) {
    const Link *both[] = {link, link_between(links, link->to, link->from)};
    Result worst = both[0]->abandoned || both[1]->abandoned ? FAILED : NOT_TRIED;
    for (int i = 0; i < 4; i++) {
        Memory memory = PLAIN;
        const Result result = worst_of(&both[i / 2]->routes[i % 2], &memory);
        worst = result > worst ? result : worst;
    }
    return worst;
}

bool is_usable_pair(const Links *links, const Link *link) {
    return !link->denied && (link->offered || link_between(links, link->to, link->from)->offered);
}

bool has_usable_pair(const Links *links) {
    bool has = false;
    for (int i = 0; i < links->link_count; i++)
        has |= is_usable_pair(links, &links->links[i]);
    return has;
}

const char *uuid_text(const CardNames *names) {
    const char *text = "GPU";
    for (size_t i = 0; i < sizeof names->uuid; i++)
        text = format("%s%s%02x", text, i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-" : "",
                      names->uuid[i]);
    return text;
}
