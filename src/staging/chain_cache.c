#include "staging/chain_cache.h"

/* One long chain replaces another, since each takes megabytes of the driver's heap. */
enum {
    LONG_CHAIN = 256
};

/* Takes the idle entry with the lowest rank. One of SIZE_MAX is never taken. */
static KeptChain *take_best(ChainCache *cache, const Plan *plan,
                            size_t (*rank_of)(const KeptChain *, const Plan *)) {
    KeptChain *best = NULL;
    size_t best_rank = SIZE_MAX;
    pthread_mutex_lock(&cache->lock);
    for (KeptChain *kept = cache->kept; best_rank > 0 && kept < cache->kept + MOST_CHAINS; kept++) {
        const size_t rank = kept->taken ? SIZE_MAX : rank_of(kept, plan);
        if (rank < best_rank) {
            best = kept;
            best_rank = rank;
        }
    }
    if (best) {
        best->taken = true;
        best->last_use = ++cache->uses;
    }
    pthread_mutex_unlock(&cache->lock);
    return best;
}

static size_t rank_for_use(const KeptChain *kept, const Plan *plan) {
    return kept->chain ? spare_chunks(chain_plan(kept->chain), plan) : SIZE_MAX;
}

static size_t rank_for_eviction(const KeptChain *kept, const Plan *plan) {
    if (!kept->chain)
        return 1;
    const bool both_long =
        plan->chunks > LONG_CHAIN && chain_plan(kept->chain)->chunks > LONG_CHAIN;
    return both_long ? 0 : 1 + kept->last_use;
}

KeptChain *chain_cache_take(ChainCache *cache, const Plan *plan) {
    return take_best(cache, plan, rank_for_use);
}

KeptChain *chain_cache_evict(ChainCache *cache, const Plan *plan) {
    return take_best(cache, plan, rank_for_eviction);
}

void chain_cache_give(ChainCache *cache, KeptChain *kept) {
    pthread_mutex_lock(&cache->lock);
    kept->taken = false;
    pthread_mutex_unlock(&cache->lock);
}

static size_t rank_for_clearing(const KeptChain *kept, const Plan *unused) {
    (void)unused;
    return kept->chain ? 0 : SIZE_MAX;
}

size_t chain_cache_clear(ChainCache *cache) {
    size_t nodes = 0;
    for (KeptChain *kept = NULL; (kept = take_best(cache, NULL, rank_for_clearing));) {
        nodes += chain_destroy(kept->chain);
        kept->chain = NULL;
        chain_cache_give(cache, kept);
    }
    return nodes;
}
