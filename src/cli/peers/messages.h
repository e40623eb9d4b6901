/* What the command asks of a tester, the child process that touches the devices for it. */
#ifndef PEERS_MESSAGES_H
#define PEERS_MESSAGES_H

#include "os/peer_list.h"

#include <stddef.h>
#include <stdint.h>

/* As the command's only argument, it makes the process a tester. Messages pass through its input.
 */
#define TESTER_ARGUMENT "--test-links"

enum {
    MOST_CARDS = 64
};

typedef enum {
    PLAIN,
    POOLED,
    MAPPED,
    SHARED, /* plain memory that a second process opens by IPC */
    MEMORY_KINDS
} Memory;

/* What the accessing device does to the owner's memory. */
typedef enum {
    COPY_READS,
    KERNEL_READS,
    COPY_WRITES,
    KERNEL_WRITES,
    OPERATIONS
} Operation;

typedef enum {
    TELL_VERSION, /* without starting the driver */
    COUNT_CARDS,
    DESCRIBE_CARD,
    DESCRIBE_LINK,
    START_DEVICE,
    /* A trial's three steps. A second tester takes the middle one for SHARED memory. */
    PREPARE_TRIAL,
    RUN_TRIAL,
    END_TRIAL,
    TIME_HOST_LINK,
    TIME_PEER_LINK
} Task;

typedef struct {
    char bytes[64];
} IpcHandle;

typedef struct {
    Task task;
    int device, owner; /* the first reaches for the second's memory */
    Memory memory;
    bool with_access;
    bool both_may_access; /* for timing both ways */
    unsigned seed;
    IpcHandle handle;
} Request;

/* In GB/s, and microseconds for a copy of four bytes with its wait. */
typedef struct {
    double one_way, both_ways, latency;
} Speed;

typedef struct {
    char error[64]; /* the name of the first; empty if there was none */
    bool refused;   /* that error only says that this cannot be tried here */
    int number;     /* the version, or how many cards */
    CardNames names;
    bool offers_access, has_native_atomics;
    IpcHandle handle;
    uint64_t wrong_bytes[OPERATIONS];
    Speed speed;
    double up, down; /* GB/s */
} Reply;

#endif
