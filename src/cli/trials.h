/* The doctor's trials of a device and of a link, which check every byte. */
#ifndef CLI_TRIALS_H
#define CLI_TRIALS_H

#include "machine.h"

/* Runs a kernel between two copies, and finds out whether large copies are staged. */
Obstacle try_device(int device, DeviceFacts *facts);
void try_link(Link *link);

#endif
