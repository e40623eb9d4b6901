/* Finds the user's own line in a call site's stack. */
#ifndef REPORT_PLACES_H
#define REPORT_PLACES_H

#include "cli/report/record_access.h"

/* Returns such as "app.cu:42 in main". */
const char *place_of(const ProcessRecord *record, const Site *site);

/* Each is true if such a library made the call. A keeper holds memory to the end on purpose, and a
   cache also hands out again what the program has freed. */
bool is_by_nvidias_library(const ProcessRecord *record, const Site *site);
bool is_by_keeper(const ProcessRecord *record, const Site *site);
bool is_by_cache(const ProcessRecord *record, const Site *site);
bool is_by_pytorchs_allocator(const ProcessRecord *record, const Site *site);

#endif
