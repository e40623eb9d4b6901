/* Finds the user's own line in a call site's stack. */
#ifndef REPORT_PLACES_H
#define REPORT_PLACES_H

#include "observe/process_record.h"

#include <stdbool.h>

/* The program could have overwritten its record, so these check each offset and index. */
const char *text_at(const ProcessRecord *record, Text text);
const Site *site_at(const ProcessRecord *record, uint32_t index);
void bound_counts(ProcessRecord *record);

/* Call for every site whose place will be asked for. */
void want_place(const ProcessRecord *record, const Site *site);
/* Returns such as "app.cu:42 in main". */
const char *place_of(const ProcessRecord *record, const Site *site);
/* True if a library that keeps memory on purpose made the call. */
bool is_by_keeper(const ProcessRecord *record, const Site *site);

#endif
