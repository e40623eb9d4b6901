/* What the front shares with the recorder, which is a front with one more layer. */
#ifndef FRONT_FRONT_H
#define FRONT_FRONT_H

#include "hooks/hook.h"

/* Returns the driver's own export, or NULL. */
void *driver_symbol(const char *symbol);
/* Stands for a function that the driver lacks. */
CUresult missing_function(void);
/* Starts the front, and returns what programs are given for the row. */
AnyFunction offered_function(Row row);

/* Starts the front too. False if it steps aside. */
bool front_is_on(void);

/* The recorder defines these. The first puts its layer into offered_functions. The second returns
   what stands before a function that has no row, or NULL if the driver lacks it. */
__attribute__((weak)) INTERNAL void add_recording_layer(void);
__attribute__((weak)) INTERNAL AnyFunction unlisted_function(const char *symbol);

/* Exports a row. dlsym asks the chooser, so a hook that is off gives the driver's own function. */
#define EXPORT(symbol, ...)                                             \
    __attribute__((used)) static Type_##symbol *choose_##symbol(void) { \
        return (Type_##symbol *)offered_function(ROW_##symbol);         \
    }                                                                   \
    Type_##symbol exported_##symbol __asm__(#symbol) __attribute__((ifunc("choose_" #symbol)));

#endif
