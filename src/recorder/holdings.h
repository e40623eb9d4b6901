/* The memory, streams and events that the program holds, and the sites that acquired them. The
   caller of each function, and any user of the ledger, holds the record's lock. */
#ifndef RECORDER_HOLDINGS_H
#define RECORDER_HOLDINGS_H

#include "observe/ledger.h"
#include "observe/process_record.h"
#include "os/visibility.h"

/* Its accounts are the record's holders. */
extern INTERNAL Ledger holdings;

typedef struct {
    uint32_t site;
    Resource resource;
    unsigned context; /* with which it ends, or NO_CONTEXT */
    int device;
} Origin;

/* BY_SERIAL stands for memory from cuMemCreate. */
void hold(KeySpace space, uint64_t handle, uint64_t bytes, Origin origin);

void forget_holdings_of(unsigned context);
/* For a forked child. */
void forget_every_holding(void);

#endif
