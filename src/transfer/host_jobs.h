/* The host's part of each chunk, cut into pieces that any thread may move. A slot has one job. */
#ifndef TRANSFER_HOST_JOBS_H
#define TRANSFER_HOST_JOBS_H

#include "transfer/host_side.h"
#include "transfer/slots.h"

enum {
    ALL_SLOTS = (1 << SLOT_COUNT) - 1
};

/* For the slot's holder. `host` must stay valid until the job is done. */
void job_post(int slot, const HostSide *host, size_t offset, size_t size);
bool job_is_done(int slot);

bool jobs_are_waiting(void);
/* So much of its copy is left that a piece which stalls for a time slice costs less than the help
   brings. */
bool next_job_can_bear_a_stall(void);
/* Moves a piece of the oldest job among these slots. Gives its size, or 0. `in_crowd` is as
   for stage_bytes. */
size_t jobs_help(SlotSet among, bool in_crowd);

#endif
