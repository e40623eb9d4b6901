/* A context's chains. Updating one, unlike building one, never waits for another thread's copy. */
#ifndef STAGING_CHAIN_CACHE_H
#define STAGING_CHAIN_CACHE_H

#include "staging/chain.h"

#include <pthread.h>

enum {
    MOST_CHAINS = 24 /* For one more, the driver takes a further page that it never frees. */
};

typedef struct {
    Chain *chain; /* may be NULL */
    bool taken;
    char last_byte;
    size_t last_use;
} KeptChain;

typedef struct {
    pthread_mutex_t lock;
    size_t uses;
    KeptChain kept[MOST_CHAINS];
} ChainCache;

/* Returns the idle chain that suits the plan best, or NULL. */
KeptChain *chain_cache_take(ChainCache *cache, const Plan *plan);
/* Takes the entry that a new chain for the plan should replace. Returns NULL if all are taken. */
KeptChain *chain_cache_evict(ChainCache *cache, const Plan *plan);
void chain_cache_give(ChainCache *cache, KeptChain *kept);
/* Destroys the idle chains, and returns how many nodes were lost. */
size_t chain_cache_clear(ChainCache *cache);

#endif
