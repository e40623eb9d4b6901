/* Sums up a record's sites by place. */
#ifndef REPORT_ROWS_H
#define REPORT_ROWS_H

#include "observe/process_record.h"

#include <stddef.h>

/* The sites that share a place and a kind of call or resource. */
typedef struct {
    const char *place, *what;
    CallClass call_class;
    Resource resource;
    Amount amount;
    uint64_t ns, queued_ns;
    bool may_be_cached; /* by a library that keeps what the program frees */
} Row;

/* Largest first. */
typedef struct {
    Row *rows;
    size_t count;
    Amount total;
} Rows;

typedef enum {
    AT_EXHAUSTION,     /* on the device that ran out, without the blocks of PyTorch's cache */
    IN_PYTORCHS_CACHE, /* those blocks */
    BY_PROGRAM,        /* at the end, from the program's own code */
    BY_LIBRARIES,
    BY_ANYONE
} Holdings;

Rows list_holdings(const ProcessRecord *record, Holdings which);
Rows list_blocking_calls(const ProcessRecord *record);
/* Returns pageable_async, in_loop, or NULL. */
const char *waste_in(const Row *blocking);
bool waits_for_earlier_work(const Row *blocking);

#endif
