/* This process's record, which is created and sent to the command at the first call that needs it.
 */
#ifndef RECORDER_RECORD_H
#define RECORDER_RECORD_H

#include "observe/process_record.h"
#include "os/visibility.h"

#include <stddef.h>
#include <time.h>

extern INTERNAL ProcessRecord *record;

/* Starts recording if it can. A forked child starts a record of its own. */
bool is_recording(void);
bool is_tracing(void);

/* Guards the record and every table. It is never held during a call to the driver or the loader. */
void lock_record(void);
void unlock_record(void);
/* Returns false if the lock is not to be had by that time of day. */
bool is_record_free(const struct timespec *limit);

/* Takes the lock. Returns the empty text if there is no more room. */
Text intern(const char *text);

/* Returns NULL if the record has no entry for this device. The caller holds the lock. */
static inline DeviceUse *list_device(int device) {
    if (device < 0 || device >= MOST_DEVICES)
        return NULL;
    if (record->device_count <= (uint32_t)device)
        record->device_count = (uint32_t)device + 1;
    return &record->devices[device];
}

/* Copies the counters into the record. */
void read_counters(void);

#endif
