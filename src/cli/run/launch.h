/* Decides what a program gets, and sets the environment up for it. */
#ifndef RUN_LAUNCH_H
#define RUN_LAUNCH_H

#include <stdbool.h>

typedef struct {
    const char *reason;       /* why nothing serves the program itself, or NULL */
    const char *front_reason; /* why the driver front is left out, or NULL */
    bool serves_children;
    bool disabled;      /* by the setting */
    const char *escape; /* why a memory limit would not hold, or NULL */
} Launch;

/* `program` may be NULL, and `major` 0. It replaces the entries of an enclosing launcher. */
Launch prepare_launch(const char *program, int major);

/* Puts the option, which may be NULL, into the variable, and reads that. Returns false after a
   message. */
bool take_memory_limit(const char *option);
/* Returns false after a message if there is a limit, and it would not hold. */
bool limit_reaches(const Launch *launch, const char *name);

#endif
