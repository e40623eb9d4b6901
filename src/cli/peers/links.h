/* Tries the links between the visible devices, in child processes. */
#ifndef PEERS_LINKS_H
#define PEERS_LINKS_H

#include "cli/peers/messages.h"

/* From best to worst. */
typedef enum {
    NOT_TRIED,
    SOUND,
    UNAVAILABLE, /* it could not be tried, for the reason in `error` */
    CORRUPT,
    FAILED,
    STUCK
} Result;

typedef struct {
    Result result;
    const char *error;
    uint64_t wrong_bytes[OPERATIONS];
} Trial;

/* With access off, or on. */
typedef struct {
    Trial trials[MEMORY_KINDS];
    Speed speed; /* zero unless measured */
} Route;

/* How device `from` reaches the memory of device `to`. */
typedef struct {
    int from, to;
    bool offered, has_native_atomics;
    bool denied;    /* by the setting, so it is tried only with access off */
    bool abandoned; /* too many others had hung or failed before its turn */
    Route routes[2];
} Link;

typedef struct {
    CardNames names;
    const char *start_error;
    Trial host_trial;
    double up, down; /* GB/s from and to pinned memory; zero unless measured */
} Card;

typedef struct {
    const char *error; /* why the cards could not be listed */
    int card_count, link_count;
    Card *cards;
    Link *links; /* each ordered pair, by `from` and then `to` */
} Links;

typedef enum {
    OFFERED_LINKS, /* those where access could be denied */
    EVERY_LINK,
    EVERY_LINK_TIMED
} Depth;

/* Starts no context. Call try_links or close_links afterwards. */
Links list_links(void);
void try_links(Links *links, Depth depth);
void close_links(void);

Link *link_between(const Links *links, int from, int to);
/* The first of the worst trials. It is UNAVAILABLE only if that of plain memory is. */
Result worst_of(const Route *route, Memory *memory);
/* The same over both routes of both directions. An abandoned link counts as FAILED. */
Result result_for_pair(const Links *links, const Link *link);
/* True if a program could enable access in either direction. */
bool is_usable_pair(const Links *links, const Link *link);
bool has_usable_pair(const Links *links);
const char *uuid_text(const CardNames *names);

#endif
