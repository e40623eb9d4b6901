#include "staging/chain_cache.h"

#include <string.h>

/* Only one long chain is cached, since each takes megabytes of the driver's heap. */
enum {
    LONG_CHAIN = 128
};

static bool is_same(ChainShape one, ChainShape other) {
    return memcmp(&one, &other, sizeof one) == 0;
}

static int find_victim(const ChainCache *cache, ChainShape shape, unsigned room) {
    int place = 0;
    while (place < (int)room - 1 && cache->kept[place] &&
           !(shape.chunks > LONG_CHAIN && chain_shape(cache->kept[place]).chunks > LONG_CHAIN))
        place++;
    return place;
}

static Chain *put_first(ChainCache *cache, int place, Chain *chain) {
    memmove((void *)(cache->kept + 1), (void *)cache->kept, (size_t)place * sizeof(Chain *));
    cache->kept[0] = chain;
    return chain;
}

Chain *chain_cache_reuse(ChainCache *cache, const Plan *plan) {
    const ChainShape shape = shape_of_plan(plan);
    for (int place = 0; place < KEPT_CHAINS && cache->kept[place]; place++) {
        Chain *chain = cache->kept[place];
        if (is_same(chain_shape(chain), shape) && chain_update(chain, plan) == 0)
            return put_first(cache, place, chain);
    }
    return NULL;
}

Chain *chain_cache_build(ChainCache *cache, const Plan *plan, unsigned room) {
    Chain *chain = chain_build(plan);
    if (!chain)
        return NULL;
    const int victim = find_victim(cache, chain_shape(chain), room);
    cache->count += !cache->kept[victim];
    chain_destroy(cache->kept[victim]);
    return put_first(cache, victim, chain);
}

void chain_cache_clear(ChainCache *cache, void (*dispose)(Chain *)) {
    for (int place = 0; place < KEPT_CHAINS; place++)
        dispose(cache->kept[place]);
    *cache = (ChainCache){0};
}
