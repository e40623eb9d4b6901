/* The front's state. It starts at the first call that needs it, and never calls cuInit itself. */
#ifndef FRONT_FRONT_H
#define FRONT_FRONT_H

#include "staging/staging.h"

/* False if a setting switches the front off, and in a forked child. */
bool front_is_on(void);
/* The others start it, which fixes the settings. */
bool front_has_started(void);
bool front_is_lean(void);
bool front_makes_waits_sleep(void);

/* Returns the staging engine, or NULL if the driver must make the copy. */
Staging *front_staging(void);
/* The same, but it neither creates the engine nor needs a context. */
Staging *front_staging_if_started(void);

#endif
