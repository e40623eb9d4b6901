/* The memory, streams and events that the program holds, and the sites that acquired them. The
   caller of each function holds the record's lock. */
#ifndef RECORDER_HOLDINGS_H
#define RECORDER_HOLDINGS_H

#include "observe/process_record.h"

#include <stdbool.h>

/* One number can name a different thing in each. */
typedef enum {
    BY_HANDLE, /* an address, a stream or an event */
    BY_TENSOR,
    BY_SERIAL /* see mappings.c */
} KeySpace;

typedef struct {
    uint64_t key, bytes;
    uint32_t site;
    Resource resource;
    unsigned context; /* with which it ends, or NO_CONTEXT */
    int device;
} Holding;

uint64_t holding_key(KeySpace space, uint64_t number);
void hold(Holding holding);
/* Each returns a holding with no key if it is not held. */
Holding find_holding(uint64_t key);
Holding let_go(uint64_t key);

void forget_holdings_of(unsigned context);
/* For a forked child. */
void forget_every_holding(void);

#endif
