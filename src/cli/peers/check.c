/* Lists the links, and takes the testers through their trials. */
#include "cli/peers/links.h"

#include "cli/peers/child.h"
#include "cli/text.h"
#include "os/settings.h"

#include <stdio.h>
#include <unistd.h>

enum {
    START_SECONDS = 60,
    TRIAL_SECONDS = 4, /* A step takes milliseconds. */
    TIMING_SECONDS = 30,
    MOST_LOST_TESTERS = 4 /* Each costs a time limit and new contexts. */
};

/* The second opens memory that the first has exported. */
static Tester first, second;
static int lost_testers;

static const char *error_in(const Reply *reply) {
    return *reply->error ? format("%.63s", reply->error) : NULL;
}

static Reply inquire(Links *links, Request request) {
    Reply reply = {0};
    if (links->error)
        return reply;
    send_request(&first, &request);
    await_reply(&first, START_SECONDS, &reply);
    links->error = error_in(&reply);
    return reply;
}

Links list_links(void) {
    const char *denied = denied_peers_setting();
    Links links = {0};
    const int count = inquire(&links, (Request){.task = COUNT_CARDS}).number;
    if (count > MOST_CARDS)
        return (Links){.error = format("more than %d devices", MOST_CARDS)};
    links.cards = new_array((size_t)count, sizeof *links.cards);
    links.links = new_array((size_t)count * (size_t)count, sizeof *links.links);
    for (int i = 0; i < count; i++)
        links.cards[i].names = inquire(&links, (Request){.task = DESCRIBE_CARD, .device = i}).names;
    for (int pair = 0; pair < count * count; pair++) {
        const int from = pair / count;
        const int to = pair % count;
        if (from == to)
            continue;
        const Reply reply =
            inquire(&links, (Request){.task = DESCRIBE_LINK, .device = from, .owner = to});
        links.links[links.link_count++] =
            (Link){from, to, reply.offers_access, reply.has_native_atomics,
                   .denied = denied && peer_list_denies(denied, &links.cards[from].names,
                                                        &links.cards[to].names)};
    }
    links.card_count = count;
    return links.error ? (Links){.error = links.error} : links;
}

void close_links(void) {
    dismiss(&second);
    dismiss(&first);
}

static bool has_started(const Tester *tester, int device) {
    return tester->started >> device & 1;
}

/* The first tester goes first, since a device in exclusive mode takes only one of them. */
static const char *start_in(Tester *tester, int device) {
    Reply reply = {0};
    if (has_started(tester, device))
        return NULL;
    send_request(tester, &(Request){.task = START_DEVICE, .device = device});
    await_reply(tester, START_SECONDS, &reply);
    tester->started |= (uint64_t)!*reply.error << device;
    return error_in(&reply);
}

static const char *start_card(Links *links, int device) {
    Card *card = &links->cards[device];
    card->start_error = card->start_error ? card->start_error : start_in(&first, device);
    return card->start_error;
}

/* Returns false if the step went wrong. After a fault or a hang no context can be trusted. */
static bool take_step(Tester *tester, const Request *request, int seconds, Trial *trial,
                      Reply *reply) {
    send_request(tester, request);
    const Fate fate = await_reply(tester, seconds, reply);
    Result result = fate == TIMED_OUT ? STUCK
                    : reply->refused  ? UNAVAILABLE
                    : *reply->error   ? FAILED
                                      : SOUND;
    for (Operation operation = 0;
         result <= CORRUPT && trial->result != UNAVAILABLE && operation < OPERATIONS; operation++) {
        trial->wrong_bytes[operation] += reply->wrong_bytes[operation];
        result = reply->wrong_bytes[operation] ? CORRUPT : result;
    }
    if (result > trial->result) {
        trial->result = result;
        trial->error = error_in(reply);
    }
    if (result >= FAILED) {
        close_links();
        lost_testers++;
    }
    return !*reply->error;
}

/* A request uses several in a row. */
static unsigned next_seed(void) {
    static unsigned seed;
    seed += 8;
    return seed;
}

static Request request_for(const Link *link, bool with_access, Task task) {
    return (Request){task, link->from, link->to, .with_access = with_access, .seed = next_seed()};
}

static void run_trial(Link *link, bool with_access, Memory memory) {
    Trial *trial = &link->routes[with_access].trials[memory];
    Request request = request_for(link, with_access, PREPARE_TRIAL);
    Reply reply;
    request.memory = memory;
    trial->error = memory == SHARED ? start_in(&second, link->from) : NULL;
    if (trial->error) {
        trial->result = UNAVAILABLE;
        return;
    }
    if (!take_step(&first, &request, TRIAL_SECONDS, trial, &reply))
        return;
    request.task = RUN_TRIAL;
    request.handle = reply.handle;
    take_step(memory == SHARED ? &second : &first, &request, TRIAL_SECONDS, trial, &reply);
    request.task = END_TRIAL;
    if (trial->result < FAILED)
        take_step(&first, &request, TRIAL_SECONDS, trial, &reply);
}

/* Returns false if the route is not to be tried, and notes why. */
static bool begin_route(Links *links, Link *link, bool with_access) {
    Trial *plain = &link->routes[with_access].trials[PLAIN];
    if ((with_access && (!link->offered || link->denied)) || result_for_pair(links, link) >= FAILED)
        return false;
    if (lost_testers >= MOST_LOST_TESTERS) {
        link->abandoned = plain->result == NOT_TRIED;
        return false;
    }
    const char *error = start_card(links, link->from);
    error = error ? error : start_card(links, link->to);
    if (error && plain->result == NOT_TRIED)
        *plain = (Trial){UNAVAILABLE, error, {0}};
    return !error;
}

static void try_route(Links *links, Link *link, bool with_access) {
    if (!begin_route(links, link, with_access))
        return;
    for (Memory memory = PLAIN;
         memory < (with_access ? MEMORY_KINDS : SHARED) && result_for_pair(links, link) < FAILED;
         memory++)
        run_trial(link, with_access, memory);
}

/* A lack of room for the timing's buffers takes nothing from the trial that was made. */
static bool take_timing_step(const Request *request, Trial *trial, Reply *reply) {
    Trial timed = *trial;
    const bool succeeded = take_step(&first, request, TIMING_SECONDS, &timed, reply);
    if (timed.result != UNAVAILABLE)
        *trial = timed;
    return succeeded;
}

static void time_route(Links *links, Link *link, bool with_access) {
    Link *back = link_between(links, link->to, link->from);
    Route *route = &link->routes[with_access];
    Request request = request_for(link, with_access, TIME_PEER_LINK);
    Reply reply;
    request.both_may_access = back->offered;
    if (!begin_route(links, link, with_access) ||
        !take_timing_step(&request, &route->trials[PLAIN], &reply))
        return;
    route->speed = reply.speed;
    if (link->from > link->to)
        route->speed.both_ways = back->routes[with_access].speed.both_ways;
}

static void time_card(Links *links, int device) {
    Card *card = &links->cards[device];
    const Request request = {TIME_HOST_LINK, device, .seed = next_seed()};
    Reply reply;
    if (lost_testers >= MOST_LOST_TESTERS || start_card(links, device) ||
        !take_timing_step(&request, &card->host_trial, &reply))
        return;
    card->up = reply.up;
    card->down = reply.down;
}

static void show_progress(const char *text) {
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\r%-60s\r", text);
}

static void visit_links(Links *links, Depth depth, const char *verb,
                        void (*visit)(Links *, Link *, bool)) {
    for (int i = 0; i < links->link_count; i++) {
        Link *link = &links->links[i];
        if (depth == OFFERED_LINKS && !is_usable_pair(links, link))
            continue;
        show_progress(format("%s the link from device %d to %d (%d of %d)", verb, link->from,
                             link->to, i + 1, links->link_count));
        visit(links, link, false);
        visit(links, link, true);
    }
}

void try_links(Links *links, Depth depth) {
    visit_links(links, depth, "Checking", try_route);
    if (depth == EVERY_LINK_TIMED) {
        dismiss(&second);
        for (int device = 0; device < links->card_count; device++) {
            show_progress(format("Timing the host's link to device %d", device));
            time_card(links, device);
        }
        visit_links(links, depth, "Timing", time_route);
    }
    close_links();
    show_progress("");
}
