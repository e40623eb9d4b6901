/* The fatbins, kernels and variables that nvcc's host code has registered. Registering never calls
   the driver. */
#ifndef KERNELS_REGISTRY_H
#define KERNELS_REGISTRY_H

#include "runtime/kernels/origin.h"
#include "runtime/kernels/symbol_table.h"
#include "runtime/runtime.h"

typedef struct Fatbin {
    /* Each fatbin has its own lock, because loading can JIT-compile for seconds and can call
       dlopen, whose constructors register more fatbins. Take it before the registry's lock, never
       after. */
    pthread_mutex_t load_lock;
    FatbinOrigin origin;
    Status barred;     /* set if it must not load: refused, incomplete or unregistered */
    CUlibrary library; /* NULL until loaded */
    Symbol *symbols;
    bool has_managed;

    unsigned users; /* reference count: the registration, plus each thread loading from it */
    struct Fatbin *next_new;
    struct Fatbin **link_to_new; /* NULL unless it is in the list of new fatbins */
} Fatbin;

/* Set if a registration ran out of memory. nvcc's generated code cannot receive an error, so it is
   reported later, when a lookup fails. */
extern atomic_bool registration_was_lost;

/* Returns NULL if out of memory; the other registration calls ignore a NULL fatbin. */
Fatbin *registry_add(const void *wrapper);
/* For a managed variable, `address` is the host-side pointer that loading fills in. */
void registry_add_symbol(Fatbin *fatbin, void *address, const char *name, SymbolKind kind);
void registry_complete(Fatbin *fatbin);
/* If `handle` is the fatbin that this thread is registering, prevents it from ever loading. */
void registry_refuse(const void *handle);
void registry_remove(Fatbin *fatbin);

/* Adds a loaded managed variable to the symbol table under its address. */
void registry_publish(Symbol *symbol, const void *address);

/* Adds the reverse mapping, from a loaded kernel's handle to its stub. */
Status registry_add_way_back(Fatbin *fatbin, CUkernel kernel, const void *stub);

/* These return NULL, or an object that stays valid until registry_release is called on its
   fatbin. */
Symbol *registry_hold_symbol(const void *address);
Fatbin *registry_hold_new(void);
void registry_release(Fatbin *fatbin);

/* Fatbins that preload_fatbins has not looked at yet. */
extern _Atomic(Fatbin *) new_fatbins;
void registry_mark_considered(Fatbin *fatbin);

#endif
