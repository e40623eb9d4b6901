/* The hooks as a whole, for the runtime and the front. */
#ifndef HOOKS_HOOKS_H
#define HOOKS_HOOKS_H

#include "driver/driver.h"

/* Returns the driver's export of that name, or NULL. */
typedef void *FindExport(const char *symbol);

/* Switches on the hooks that the settings ask for, once `bare` is loaded. Without `find_export`,
   the driver's functions are looked up. */
bool hooks_start(FindExport *find_export);
/* Returns what stands before a function that the driver's cuGetProcAddress gave for this name. That
   is the function itself if no hook is on, or if its signature is not one that we know. */
AnyFunction hooks_choose(const char *name, AnyFunction function);
/* Tells lean mode that the program's errors get their texts from us. */
void hooks_note_our_runtime(void);
/* Stops the threads and frees the staging buffers, before our code is unloaded. */
void hooks_close(void);

#endif
