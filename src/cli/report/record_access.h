/* The program could have overwritten its record, so these check each offset and index. */
#ifndef REPORT_RECORD_ACCESS_H
#define REPORT_RECORD_ACCESS_H

#include "observe/process_record.h"

#include <string.h>

static inline size_t at_most(uint64_t count, size_t room) {
    return count < room ? count : room;
}

static inline const char *text_at(const ProcessRecord *record, Text text) {
    return text < TEXT_ROOM && memchr(record->texts + text, '\0', TEXT_ROOM - text)
               ? record->texts + text
               : "";
}

static inline const Site *site_at(const ProcessRecord *record, uint32_t index) {
    return &record->sites[at_most(index, MOST_SITES - 1)];
}

static inline int devices_in(const ProcessRecord *record) {
    return (int)at_most(record->device_count, MOST_DEVICES);
}

static inline const DeviceUse *device_at(const ProcessRecord *record, int device) {
    static const DeviceUse NONE;
    return device >= 0 && device < MOST_DEVICES ? &record->devices[device] : &NONE;
}

static inline const char *name_of_resource(Resource resource) {
    static const char *const NAMES[] = {
        "", "device memory", "managed memory", "pinned memory", "streams", "events", "tensors"};
    return NAMES[resource < RESOURCE_COUNT ? resource : NO_RESOURCE];
}

#endif
