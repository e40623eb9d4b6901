/* CUDART_LITE_LEAN, for both the runtime and the driver front. */
#ifndef HOOKS_LEAN_H
#define HOOKS_LEAN_H

#include "driver/driver.h"

/* Asks for one hardware queue, unless the user has chosen a number. Call it before cuInit. */
void lean_limit_queues(void);

/* Wraps the entries of `driver` that retain a primary context, set a limit, load a library and
   explain an error. No caller of those has to know of lean mode. */
void lean_wrap_driver(void);

/* The rest is for driver calls that only the front sees. */
void lean_note_created(CUcontext context);
void lean_note_ending(CUcontext context);
/* Call these before code is loaded. If they fail, it must not be. */
Status lean_admit_code(const void *code);
Status lean_admit_file(const char *path);

#endif
