/* What a hook is written with, and the tables through which layers are chained. */
#ifndef HOOKS_HOOK_H
#define HOOKS_HOOK_H

#include "hooks/hooks.h"
#include "hooks/list.h"
#include "os/settings.h"

#define ROW_OF(symbol, ...) ROW_##symbol,
typedef enum {
    LISTED_FUNCTIONS(ROW_OF) ROW_COUNT
} Row;

/* By row: the driver's function, and the one that programs are given. NULL if there is none. */
extern INTERNAL AnyFunction next_functions[ROW_COUNT], offered_functions[ROW_COUNT];
const char *symbol_of_row(Row row);

#define DECLARE_HOOK(symbol, ...) INTERNAL Type_##symbol hook_##symbol;
HOOKED_FUNCTIONS(DECLARE_HOOK)

/* Starts the definition of a hook. */
#define HOOK(symbol, ...) CUresult hook_##symbol(__VA_ARGS__)
/* The function that the hook stands before. */
#define NEXT(symbol) ((Type_##symbol *)next_functions[ROW_##symbol])

/* The rest is what each feature does in the hooks of another. */

/* Makes the current context sleep, if the setting asks for that. */
void apply_wait_setting(void);
/* Frees the graphs of a context that may be about to end, or `surely` is. `created` is NULL for the
   device's primary context. */
void leave_staging(CUcontext created, CUdevice device, bool surely);
void forget_staging_in_child(void);
/* Frees the pinned allocations of contexts that have ended. */
void collect_pinned_allocations(void);

#endif
