/* The chains that a lane has built. Updating one is quicker, and needs no other thread. */
#ifndef STAGING_CHAIN_CACHE_H
#define STAGING_CHAIN_CACHE_H

#include "staging/chain.h"

enum {
    KEPT_CHAINS = 12
};

typedef struct {
    Chain *kept[KEPT_CHAINS]; /* the most recently used first */
} ChainCache;

/* Returns a kept chain that is now ready for this plan, or NULL. */
Chain *chain_cache_reuse(ChainCache *cache, const Plan *plan);
/* Builds a chain in place of the one that is least worth keeping. Returns NULL on any failure. */
Chain *chain_cache_build(ChainCache *cache, const Plan *plan);
void chain_cache_clear(ChainCache *cache, void (*dispose)(Chain *));
unsigned chain_cache_count(const ChainCache *cache);

#endif
