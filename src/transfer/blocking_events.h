/* Remembers which events were made with cudaEventBlockingSync, as the driver cannot be asked. Only
   waits that would otherwise be parked need to know, so by default nothing is kept. */
#ifndef TRANSFER_BLOCKING_EVENTS_H
#define TRANSFER_BLOCKING_EVENTS_H

#include "driver/driver.h"

/* For each event made, since its address may have been another's; and with 0 before its end. */
void note_event_flags(CUevent event, unsigned flags);
bool is_blocking_event(CUevent event);

#endif
