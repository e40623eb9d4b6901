/* Formats a call's record as a line of the log. */
#ifndef OBSERVE_CALL_LOG_H
#define OBSERVE_CALL_LOG_H

#include "observe/call_record.h"

/* Returns the name of the kernel or variable at an address, or NULL. */
typedef const char *SymbolNamer(const void *address);

void log_call(const CallRecord *call, SymbolNamer *name_of);
/* Logs what the driver has added to its own log since the position. */
void log_drivers_reasons(unsigned position);
/* Names the thread's current call as the one that started using the context. */
void log_context(int device, bool created);

#endif
