/* Runs the program as a child, and collects the record of each process that uses CUDA. */
#ifndef REPORT_SUPERVISE_H
#define REPORT_SUPERVISE_H

#include "cli/text.h"
#include "observe/process_record.h"

typedef struct {
    ProcessRecord *record; /* NULL if the process could not make one */
    int pid;               /* as this process sees it */
    bool is_running;
} Process;

typedef struct {
    int pid, status; /* the status as wait gives it */
    int64_t start_ns, end_ns;
    Process *processes;
    size_t process_count;
} Outcome;

/* Sets the variable that leads recorders here. Returns the socket, or -1 with errno set. */
int open_collector(bool wants_trace);
/* The pid is -1 if no child could be made. Processes that the program left running are not waited
   for. */
Outcome supervise(char **arguments, int collector);
/* Ends this process in the way that the program ended. */
int end_like(int status);

#endif
