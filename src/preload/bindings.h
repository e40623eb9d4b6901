/* The loader binds every reference to a stub's name to the stub, also one that is not meant for the
   driver: a weak reference where there is no driver, or a library's own variable or function of
   that name, or the driver's own reference to itself. These functions give such a reference what it
   would have had without us. */
#ifndef PRELOAD_BINDINGS_H
#define PRELOAD_BINDINGS_H

#include <stdbool.h>

/* Looks in the file that holds `address`, and in its own libraries. */
void *private_definition(const void *address, const char *symbol);
/* Looking into a plug-in may run its constructors early. So ordinary calls, which are nearly all
   meant for the driver, are left alone until a stub has met one that is not. */
void restore_bindings(bool with_ordinary_calls);

#endif
