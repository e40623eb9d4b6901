/* What the last checks found, kept in the user's cache folder. It holds for one boot and one
   driver, and names cards by UUID. A file that is unreadable, foreign or stale counts as empty. */
#ifndef PEERS_VERDICT_H
#define PEERS_VERDICT_H

#include "cli/peers/links.h"
#include "cli/text.h"

/* Each item is a pair, as CUDART_LITE_PEER_ACCESS takes it. */
typedef struct {
    List sound, broken;
} Verdict;

const char *name_of_pair(const Links *links, const Link *link);

Verdict read_verdict(void);
/* The same for the broken pairs. It costs next to nothing unless there are some. */
List read_broken_pairs(void);
/* Keeps other checks waiting, if the folder can be written. */
void lock_verdict(void);
void unlock_verdict(void);
/* Adds the pairs that were tried to the stored verdict, and returns the result even if it cannot be
   stored. */
Verdict update_verdict(const Links *links, bool *is_stored);

#endif
