#ifndef HOOKS_PEERS_H
#define HOOKS_PEERS_H

#include <stdbool.h>

/* True if CUDART_LITE_PEER_ACCESS keeps these two devices apart. One that this process cannot see
   may be any. */
bool is_denied_pair(int device, int peer);

#endif
