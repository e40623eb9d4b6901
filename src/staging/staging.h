/* Copies between pageable memory and a device through our own pinned staging buffers. Like the
   driver's copies, each is a single operation in its stream, and holds the driver's lock on it.
   This is the only public header of the staging engine. */
#ifndef STAGING_STAGING_H
#define STAGING_STAGING_H

#include "driver/ordering.h"
#include "staging/geometry.h"

enum {
    SMALLEST_MEDIUM_COPY = 256 << 10,
    /* The driver's asynchronous uploads of up to this size need not wait for earlier work. A staged
       copy always does, so it cannot stand in for them. */
    LARGEST_BUFFERED_UPLOAD = 2 << 20,
    SMALLEST_RING_COPY = 4 << 20,
    MOST_WORKERS = 64,
    AUTOMATIC_WORKERS = -1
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

typedef enum {
    ROUTE_UNCOUNTED, /* no counter applies; from an internal check, it means "can be staged" */
    ROUTE_RING,
    ROUTE_MEDIUM,
    ROUTE_SMALL_DOWNLOAD, /* a medium download of the smallest size */
    /* Reasons why a large copy fell back to the driver. */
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
    bool handled; /* if false, nothing was queued, and the caller must fall back to the driver */
    Status status;
} Outcome;

/* Each returns a number of worker threads (0 disables that path) or AUTOMATIC_WORKERS. They are
   functions so that a setting can be read as late as the path's first copy. */
typedef struct {
    int (*for_large_copies)(void);
    int (*for_medium_copies)(void);
    bool lean; /* a smaller staging buffer, and fewer workers unless a number is set */
} WorkerSettings;

typedef struct Staging Staging;

/* Returns NULL if out of memory. Pins no memory and starts no threads until copies need them. */
Staging *staging_create(int device_count, WorkerSettings settings);
/* Needs a current context. After it returns, a staged copy no longer touches source or
   destination. */
Outcome staging_copy(Staging *staging, const Copy *copy);
/* Waits for copies that are still in set-up to be launched. Such a copy enters its stream some time
   after its call began, so API entry points call this first: otherwise they could overtake the copy
   or free what it uses. */
void staging_let_copies_launch(const Staging *staging);
/* Makes a driver call that may put the stream into a capture, while no copy in that stream is
   between its check for one and its launch. `staging` may be NULL. */
#define MAY_JOIN_CAPTURE(staging, stream, call) \
    (staging_before_joining(staging, stream), staging_after_joining(staging, stream, call))
void staging_before_joining(Staging *staging, CUstream stream);
Status staging_after_joining(Staging *staging, CUstream stream, Status status);

/* Returns the memory that the driver has reserved for our graphs on the current context's device.
   Here too, `staging` may be NULL. */
size_t staging_device_bytes(Staging *staging);
/* Returns the result of a driver call that allocates device memory. If there is too little, it
   gives up the memory of our graphs and makes the call again. */
#define RETURN_ALLOCATION(staging, call)                                                           \
    do {                                                                                           \
        size_t free_memory = 0;                                                                    \
        const CUresult first_try = call;                                                           \
        return first_try == CUDA_ERROR_OUT_OF_MEMORY && staging_drop_graphs(staging, &free_memory) \
                   ? (CUresult)staging_note_retry(staging, free_memory, call)                      \
                   : first_try;                                                                    \
    } while (0)
bool staging_drop_graphs(Staging *staging, size_t *free_memory);
Status staging_note_retry(Staging *staging, size_t free_memory, Status status);

/* Permanently stops the threads and frees the staging buffers, unless a copy is in progress. */
void staging_close(Staging *staging);

#endif
