/* The driver, devices and peer links that our library finds on this machine. */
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
    int from, to;
    bool direct;       /* peer access is possible */
    bool tried;        /* a test copy was made; only then are the fields below set */
    const char *error; /* NULL if every call succeeded */
    size_t wrong_bytes;
    double gigabytes_per_second;
} Link;

typedef struct {
    int major, driver_version; /* the version is 0 without a driver */
    Obstacle obstacle;
    int device_count, link_count;
    DeviceFacts *devices;
    Link *links; /* each ordered pair, by `from` and then `to` */
} Machine;

/* If `major` is 0, uses the newest major version that the driver supports. */
Machine examine_machine(int major, bool try_links);

#endif
