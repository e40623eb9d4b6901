/* Names and source lines, from binutils. Without them, offsets and mangled names remain. */
#ifndef REPORT_SYMBOLS_H
#define REPORT_SYMBOLS_H

#include "cli/text.h"

#include <stdint.h>

/* Call for every address first, so that each file is read once. */
void want_symbol(const char *file, uint32_t offset);
/* Returns pairs of a function and its FILE:LINE, innermost first. Either may begin with "??". */
List symbol_at(const char *file, uint32_t offset);

const char *demangled(const char *name);

#endif
