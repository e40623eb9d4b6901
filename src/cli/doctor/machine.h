/* The driver and the devices that our library finds on this machine. */
#ifndef DOCTOR_MACHINE_H
#define DOCTOR_MACHINE_H

#include "cli/fitness.h"

typedef struct {
    const char *name, *bus_id;
    int major, minor;
    size_t memory;
    const char *staging;      /* the counter of the way that large copies go, or "untried" */
    const char *why_unstaged; /* NULL if they are staged */
    Obstacle obstacle;
} DeviceFacts;

typedef struct {
    int major, driver_version; /* the version is 0 without a driver */
    Obstacle obstacle;
    int device_count;
    DeviceFacts *devices;
} Machine;

/* If `major` is 0, uses the newest major version that the driver supports. */
Machine examine_machine(int major);

#endif
