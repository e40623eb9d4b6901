#ifndef PEERS_DENIAL_H
#define PEERS_DENIAL_H

#include "cli/run/launch.h"

#define PEER_VARIABLE "CUDART_LITE_PEER_ACCESS"

/* Keeps eight digits of each UUID, which are enough for people. */
const char *shortened_pair(const char *pair);
/* Returns what denied_peers_setting does. A value that cannot be read is replaced by off, so that
 * it gets only one message. */
const char *settle_peer_setting(void);
/* Adds the pairs that are known to be broken to the variable, and says so. With `check`, it first
   tries those that no verdict covers. */
void deny_broken_pairs(const Launch *launch, bool check);

#endif
