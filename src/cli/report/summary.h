/* What a report says about one process. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "cli/fatbins.h"
#include "cli/report/supervise.h"

/* The sites that share a place and a kind of call or resource. */
typedef struct {
    const char *place, *what;
    CallClass call_class;
    Amount amount;
    uint64_t ns;
} Row;

/* Largest first. */
typedef struct {
    Row *rows;
    size_t count;
    Amount total;
} Rows;

typedef struct {
    const ProcessRecord *record;
    int pid;
    const char *command;
    const char *ending; /* exited, running, or cut_short */
    Rows holders;       /* when memory ran out */
    uint64_t untracked_bytes;
    Rows leaks;
    Rows kept; /* held at the end too, but no sign of a mistake */
    Rows blocking;
    Target target;
    const char *unfit_file; /* NULL if no file on the stack explains the unfit code */
    KernelFit fit;
} Summary;

typedef enum {
    NO_FINDING,
    LEAKED,
    FAILED
} Severity;

Summary summarise(const Process *process);
Severity severity_of(const Summary *summary);
/* Returns pageable_async, in_loop, or NULL. */
const char *waste_in(const Row *blocking);
/* Kept within the record, which the program could have overwritten. */
int devices_in(const ProcessRecord *record);
/* True if much went through the host although peer access was to be had. */
bool missed_peer_access(const Traffic *traffic);
/* A graph has several. An empty name stands for one that is unknown, or for more. */
List kernels_of(const Summary *summary, const Suspect *suspect);
const char *place_at(const Summary *summary, uint32_t site);

#endif
