/* Memory from cuMemCreate, which lives until its handle is released and its last mapping is gone.
   The caller of each function holds the record's lock. */
#ifndef RECORDER_MAPPINGS_H
#define RECORDER_MAPPINGS_H

#include "recorder/holdings.h"

void hold_physical_memory(uint64_t handle, Holding holding);
/* Returns what stands for the handle's memory, since the driver reuses handles, or 0. */
uint64_t serial_of_handle(uint64_t handle);
void add_reference(uint64_t serial);
void drop_reference(uint64_t serial);

void note_mapped(uint64_t address, uint64_t size, uint64_t serial);
void note_unmapped(uint64_t address, uint64_t size);

#endif
