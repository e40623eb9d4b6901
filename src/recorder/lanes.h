/* A lane is what the record knows of one stream's work. Nothing here calls the driver, and the
   caller of each function holds the record's lock. marks.h explains the method. */
#ifndef RECORDER_LANES_H
#define RECORDER_LANES_H

#include "observe/process_record.h"
#include "recorder/behind.h"

enum {
    CHECKPOINTS_PER_CONTEXT = 512
};

typedef struct Checkpoint Checkpoint;

/* One call's stay in a lane. */
typedef struct {
    uint64_t number; /* of its work; 0 if that cannot be tracked */
    uint64_t covers; /* the checkpoint follows all work below this number */
    unsigned lane;
    uint32_t generation;
    Checkpoint *checkpoint;
    bool needs_write;
    CUresult error;
} Ticket;

void add_checkpoint(unsigned context, int index, CUevent event);
CUevent event_of(const Checkpoint *checkpoint);

/* Puts the work into the record. */
Ticket enter_lane(Work *work);
/* Returns true if no other call is in the lane. The ticket's checkpoint, if it has one, is then to
   be recorded and queued. */
bool leave_lane(Ticket *ticket, bool was_queued);
void queue_checkpoint(Ticket ticket, bool was_recorded);

/* A lane's oldest checkpoint, to be asked without the lock. */
typedef struct {
    CUevent event; /* NULL if there is none */
    uint64_t covers;
    unsigned lane;
} Question;

/* Searches from `lane` on. */
Question next_question(unsigned lane);
void take_answer(Question question, CUresult answer);

void forget_lanes_of(unsigned context);
void forget_every_lane(void);

#endif
