/* Copies between pageable memory and a device through our own pinned staging buffers. Like the
   driver's copies, each is a single operation in its stream, and holds the driver's lock on it.
   This is the engine's public header. */
#ifndef STAGING_STAGING_H
#define STAGING_STAGING_H

#include "driver/ordering.h"
#include "os/settings.h"
#include "staging/cost_model.h"
#include "staging/geometry.h"

enum {
    SMALLEST_MEDIUM_COPY = 256 << 10,
    MOST_WORKERS = MAX_COPY_THREADS
};

typedef enum {
    UPLOAD,
    DOWNLOAD,
    EITHER_WAY /* inferred from the addresses */
} Direction;

/* The box must fit each region's pitch and slices. */
typedef struct {
    Region to, from;
    Box box;
    Direction direction;
    Ordering ordering;
} Copy;

typedef struct {
    bool handled; /* if false, nothing was queued, and the caller must fall back to the driver */
    Status status;
    CostModel *model; /* if it wants to know how long that takes */
    Job job;          /* of 0 bytes, unless the host side is pageable */
} Outcome;

typedef struct Staging Staging;

/* Returns NULL if out of memory. Pins no memory and starts no threads until copies need them. */
Staging *staging_create(int device_count);
/* Needs a current context, and at least SMALLEST_MEDIUM_COPY bytes. It counts the way that the copy
   goes. After it returns, a staged copy no longer touches source or destination. */
Outcome staging_copy(Staging *staging, const Copy *copy);
/* If the outcome has a model, call this as soon as the driver's copy has succeeded. */
void staging_note_fallback(const Outcome *outcome);
/* Frees the graphs of a context that may be about to end, or `surely` is. If a context ends unseen,
   the driver keeps their host memory, up to a limit that the engine sets. */
void staging_leave(Staging *staging, CUcontext context, bool surely);
/* Permanently stops the threads and frees the staging buffers, unless a copy is in progress. */
void staging_close(Staging *staging);

#endif
