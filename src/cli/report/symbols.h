/* Names and source lines. */
#ifndef REPORT_SYMBOLS_H
#define REPORT_SYMBOLS_H

#include "cli/text.h"
#include "observe/process_record.h"

typedef struct SourceLine {
    const char *function;
    const char *path; /* empty without debug information */
    int number;
    struct SourceLine *outer; /* into which the function was inlined, or NULL */
} SourceLine;

/* True unless the file is still the one that had this digest. */
bool has_changed(const char *path, uint32_t digest);
/* Returns NULL if the file has no name for the frame, or has changed. */
const SourceLine *lines_at(const char *path, Frame frame);
const char *demangled(const char *name);

#endif
