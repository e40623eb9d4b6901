/* Caches a lane's chains. Updating one is faster than building one, and needs no helper thread. */
#ifndef STAGING_CHAIN_CACHE_H
#define STAGING_CHAIN_CACHE_H

#include "staging/chain.h"

enum {
    KEPT_CHAINS = 12
};

typedef struct {
    Chain *kept[KEPT_CHAINS]; /* the most recently used first */
} ChainCache;

/* Returns a cached chain, updated for this plan, or NULL. */
Chain *chain_cache_reuse(ChainCache *cache, const Plan *plan);
/* Builds and caches a chain, evicting another if needed. Returns NULL on failure. */
Chain *chain_cache_build(ChainCache *cache, const Plan *plan);
void chain_cache_clear(ChainCache *cache, void (*dispose)(Chain *));
unsigned chain_cache_count(const ChainCache *cache);

#endif
