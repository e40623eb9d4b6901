/* What the record says of the process as a whole: who it is, and how it exits. */
#ifndef RECORDER_PROCESS_H
#define RECORDER_PROCESS_H

#include <stdbool.h>

typedef struct {
    bool is_python;
    const char *hook_library; /* or NULL */
} Surroundings;

/* Asks the loader, so no lock may be held. */
Surroundings look_around(void);
void describe_process(const Surroundings *surroundings);
/* A rank may set its variables after its first call. */
void read_rank(void);

#endif
