#ifndef PRELOAD_STUBS_H
#define PRELOAD_STUBS_H

/* Lets dlsym find us before each function that the program has linked, so that RTLD_DEFAULT and a
   hook library's RTLD_NEXT lead through the front too. */
void reveal_linked_functions(void);

#endif
