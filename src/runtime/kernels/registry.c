#include "runtime/kernels/registry.h"

#include <stdlib.h>

_Atomic(Fatbin *) new_fatbins;
atomic_bool registration_was_lost;

static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t fork_once = PTHREAD_ONCE_INIT;
static Fatbin *first_new; /* mirrored in new_fatbins for readers without the lock */

static _Thread_local Fatbin *being_registered;

static void lock(void) {
    pthread_mutex_lock(&registry_lock);
}

static void unlock(void) {
    pthread_mutex_unlock(&registry_lock);
}

/* A forked child unregisters its fatbins at exit, so it needs the registry consistent and
   unlocked. */
static void guard_forks(void) {
    pthread_atfork(lock, unlock, unlock);
}

static void unlist(Fatbin *fatbin) {
    if (!fatbin->link_to_new)
        return;
    *fatbin->link_to_new = fatbin->next_new;
    if (fatbin->next_new)
        fatbin->next_new->link_to_new = fatbin->link_to_new;
    fatbin->link_to_new = NULL;
    new_fatbins = first_new;
}

Fatbin *registry_add(const void *wrapper) {
    pthread_once(&fork_once, guard_forks);
    Fatbin *fatbin = malloc(sizeof *fatbin);
    lock();
    if (fatbin)
        *fatbin = (Fatbin){
            .load_lock = PTHREAD_MUTEX_INITIALIZER, .origin = fatbin_origin(wrapper), .users = 1};
    else
        registration_was_lost = true;
    unlock();
    being_registered = fatbin;
    return fatbin;
}

void registry_refuse(const void *handle) {
    if (handle && handle == being_registered)
        being_registered->barred = cudaErrorNotSupported;
}

static Symbol *new_member(Fatbin *fatbin, const char *name, SymbolKind kind) {
    Symbol *symbol = symbol_new(name, kind, fatbin);
    if (symbol) {
        symbol->next_in_fatbin = fatbin->symbols;
        fatbin->symbols = symbol;
    }
    return symbol;
}

/* Translation units that instantiate the same template register the same address, and the first
   wins. The exception is a plug-in that was closed without unregistering: its stale entry gives way
   to the library now at that address. */
static void evict_stale(const void *address, const Fatbin *newcomer) {
    for (Symbol *holder = symbol_table_find(address);
         holder && holder->fatbin != newcomer &&
         origin_is_gone(&holder->fatbin->origin, &newcomer->origin);
         holder = symbol_table_find(address))
        symbol_table_remove(holder);
}

void registry_add_symbol(Fatbin *fatbin, void *address, const char *name, SymbolKind kind) {
    if (!fatbin || !address)
        return;
    lock();
    Symbol *symbol = new_member(fatbin, name, kind);
    if (!symbol) {
        registration_was_lost = true;
        fatbin->barred = cudaErrorMemoryAllocation;
    } else if (kind == SYMBOL_MANAGED) {
        symbol->managed_slot = (void **)address;
        fatbin->has_managed = true;
    } else {
        evict_stale(address, fatbin);
        symbol_table_insert(symbol, address);
    }
    unlock();
}

Status registry_add_way_back(Fatbin *fatbin, CUkernel kernel, const void *stub) {
    lock();
    Symbol *symbol = new_member(fatbin, NULL, SYMBOL_LOADED_KERNEL);
    if (symbol) {
        symbol->handle = (void *)stub;
        symbol_table_insert(symbol, kernel);
    }
    unlock();
    return symbol ? cudaSuccess : cudaErrorMemoryAllocation;
}

void registry_complete(Fatbin *fatbin) {
    being_registered = NULL;
    if (!fatbin)
        return;
    lock();
    unlist(fatbin);
    fatbin->next_new = first_new;
    fatbin->link_to_new = &first_new;
    if (first_new)
        first_new->link_to_new = &fatbin->next_new;
    first_new = fatbin;
    new_fatbins = fatbin;
    unlock();
}

/* Waits for a load in progress, since the caller is about to unmap the image. */
static void unload(Fatbin *fatbin) {
    pthread_mutex_lock(&fatbin->load_lock);
    if (fatbin->library)
        driver.cuLibraryUnload(fatbin->library);
    fatbin->library = NULL;
    fatbin->barred = cudaErrorCudartUnloading;
    pthread_mutex_unlock(&fatbin->load_lock);
}

void registry_remove(Fatbin *fatbin) {
    if (!fatbin)
        return;
    /* A forked child cannot use the driver, and the load lock may have been held at the fork. */
    if (!runtime.forked)
        unload(fatbin);
    lock();
    unlist(fatbin);
    for (Symbol *symbol = fatbin->symbols; symbol; symbol = symbol->next_in_fatbin)
        symbol_table_remove(symbol);
    unlock();
    registry_release(fatbin);
}

void registry_publish(Symbol *symbol, const void *address) {
    lock();
    symbol_table_insert(symbol, address);
    unlock();
}

Symbol *registry_hold_symbol(const void *address) {
    lock();
    Symbol *symbol = symbol_table_find(address);
    if (symbol)
        symbol->fatbin->users++;
    unlock();
    return symbol;
}

Fatbin *registry_hold_new(void) {
    lock();
    Fatbin *fatbin = first_new;
    if (fatbin)
        fatbin->users++;
    unlock();
    return fatbin;
}

void registry_mark_considered(Fatbin *fatbin) {
    lock();
    unlist(fatbin);
    unlock();
}

void registry_release(Fatbin *fatbin) {
    lock();
    if (--fatbin->users == 0) {
        for (Symbol *symbol = fatbin->symbols, *next = NULL; symbol; symbol = next) {
            next = symbol->next_in_fatbin;
            symbol_recycle(symbol);
        }
        free(fatbin);
    }
    unlock();
}
