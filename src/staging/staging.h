/* Copies between pageable memory and a device by way of pinned buffers of our own. Each copy is one
   operation in its stream, as the driver's own is. This is the engine's only entry. */
#ifndef STAGING_STAGING_H
#define STAGING_STAGING_H

#include "driver/ordering.h"
#include "staging/geometry.h"

enum {
    LARGEST_SMALL_DOWNLOAD = 256 << 10,
    /* From this size up the driver's own pageable copies wait for earlier work, as the ring does.
     */
    SMALLEST_RING_COPY = 4 << 20,
    AUTOMATIC_WORKERS = -1
};

typedef enum {
    UPLOAD,
    DOWNLOAD,
    EITHER_WAY /* the addresses tell */
} Direction;

/* The box must fit each region's pitch and slices. */
typedef struct {
    Region to, from;
    Box box;
    Direction direction;
    Ordering ordering;
} Copy;

typedef enum {
    ROUTE_UNCOUNTED, /* too small for the ring, and left to the driver */
    ROUTE_RING,
    ROUTE_SMALL_DOWNLOAD,
    /* Why the ring did not move a copy that was large enough. */
    ROUTE_DISABLED,
    ROUTE_HOST_RANGE,
    ROUTE_DEVICE_RANGE,
    ROUTE_CAPTURING,
    ROUTE_BUSY,
    ROUTE_UNAVAILABLE,
    ROUTE_EARLY,
    ROUTE_CROWDED,
    ROUTE_COHERENT
} Route;

typedef struct {
    Route route;
    bool handled; /* if not, nothing has been queued, and the driver should have the copy */
    Status status;
} Outcome;

/* Each returns a number of workers, where 0 turns its path off, or AUTOMATIC_WORKERS. They are
   functions so that a setting can be read as late as the path's first copy. */
typedef struct {
    int (*for_ring)(void);
    int (*for_small_downloads)(void);
} WorkerSettings;

typedef struct Staging Staging;

/* Returns NULL without memory. Nothing is pinned or started until copies call for it. */
Staging *staging_create(int device_count, WorkerSettings settings);
/* Needs a current context. Once it returns, nothing touches either side any more. */
Outcome staging_copy(Staging *staging, const Copy *copy);
/* A copy that needs set-up takes its place in the stream some time after its call began. A front
   calls this before other work, which then cannot get in ahead of such a copy, or free what it
   uses.
 */
void staging_let_copies_launch(const Staging *staging);
/* The device memory that the driver has set aside for our graphs, on the current context's device.
 */
size_t staging_device_bytes(const Staging *staging);
/* Stops the threads and frees the buffers for good, unless a copy is in progress. */
void staging_close(Staging *staging);

#endif
