/* The doctor's trials of a device, which check every byte. */
#ifndef DOCTOR_TRIALS_H
#define DOCTOR_TRIALS_H

#include "cli/doctor/machine.h"

/* Runs a kernel between two copies, and finds out whether large copies are staged. */
Obstacle try_device(int device, DeviceFacts *facts);

#endif
