/* What nvcc's host code has registered. Registering never touches the driver. */
#ifndef KERNELS_REGISTRY_H
#define KERNELS_REGISTRY_H

#include "kernels/origin.h"
#include "kernels/symbol_table.h"
#include "runtime/runtime.h"

typedef struct Fatbin {
    /* A lock of its own, because loading can compile for seconds and can call dlopen, whose
       constructors register in turn. It is taken before the registry's lock, never after. */
    pthread_mutex_t load_lock;
    FatbinOrigin origin;
    Status barred;     /* why it cannot load: it was refused, incomplete or unregistered */
    CUlibrary library; /* null until loaded */
    Symbol *symbols;
    bool has_managed;

    unsigned users; /* the registration, and each thread that is loading from it */
    struct Fatbin *next_new;
    struct Fatbin **link_to_new; /* null unless it is in the list of new fatbins */
} Fatbin;

/* For want of memory. nvcc's code cannot be told, so it is reported when an address is not found.
 */
extern atomic_bool registration_was_lost;

/* Gives null without memory; the other registration calls ignore a null fatbin. */
Fatbin *registry_add(const void *wrapper);
/* A managed variable's `address` is that of its slot, which loading fills. */
void registry_add_symbol(Fatbin *fatbin, void *address, const char *name, SymbolKind kind);
void registry_complete(Fatbin *fatbin);
/* Bars the fatbin that is being registered from loading, if `handle` is that one. */
void registry_refuse(const void *handle);
void registry_remove(Fatbin *fatbin);

/* Makes a loaded managed variable known by its address. */
void registry_publish(Symbol *symbol, const void *address);

/* Lets the stub of a loaded kernel be found from its handle. */
Status registry_add_way_back(Fatbin *fatbin, CUkernel kernel, const void *stub);

/* Each gives null, or something that stays valid until registry_release of its fatbin. */
Symbol *registry_hold_symbol(const void *address);
Fatbin *registry_hold_new(void);
void registry_release(Fatbin *fatbin);

/* New fatbins are those not yet considered for loading ahead of use. */
extern _Atomic(Fatbin *) new_fatbins;
void registry_mark_considered(Fatbin *fatbin);

#endif
