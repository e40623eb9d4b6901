/* Caches a lane's chains. Updating one is faster than building one, and needs no helper thread. */
#ifndef STAGING_CHAIN_CACHE_H
#define STAGING_CHAIN_CACHE_H

#include "staging/chain.h"

#include <stdatomic.h>

enum {
    KEPT_CHAINS = 12
};

typedef struct {
    Chain *kept[KEPT_CHAINS]; /* the most recently used first */
    atomic_uint count;
} ChainCache;

/* Returns a cached chain, updated for this plan, or NULL. */
Chain *chain_cache_reuse(ChainCache *cache, const Plan *plan);
/* Builds and caches a chain. It evicts another if the cache would exceed `room`, which is 1 to
   KEPT_CHAINS. Returns NULL on failure. */
Chain *chain_cache_build(ChainCache *cache, const Plan *plan, unsigned room);
void chain_cache_clear(ChainCache *cache, void (*dispose)(Chain *));

#endif
