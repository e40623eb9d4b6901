#include "recorder/lanes.h"

#include "observe/table.h"
#include "observe/unfinished.h"
#include "recorder/record.h"

#include <string.h>

enum {
    PROBES = 64,
    MOST_REPEATS = 31,
    /* A long queue of copies must leave each other stream a checkpoint. */
    RESERVED_CHECKPOINTS = CHECKPOINTS_PER_CONTEXT / 2
};

struct Checkpoint {
    CUevent event;
    uint64_t covers;
    Checkpoint *earlier, *later;
};

typedef struct {
    uint64_t key, last_number;
    Checkpoint *oldest, *latest;
    unsigned context, calls, repeats;
    uint32_t generation; /* counts the contexts that have ended under it */
} Lane;

static Checkpoint checkpoints[MOST_CONTEXTS][CHECKPOINTS_PER_CONTEXT];
static struct {
    Checkpoint *first;
    unsigned count;
} spare[MOST_CONTEXTS];
static Lane lanes[MOST_LANES];
static unsigned lane_count;
static Table lanes_by_stream;

static void give_back(unsigned context, Checkpoint *checkpoint) {
    checkpoint->later = spare[context].first;
    spare[context].first = checkpoint;
    spare[context].count++;
}

static Checkpoint *take_spare(unsigned context) {
    Checkpoint *checkpoint = spare[context].first;
    spare[context].first = checkpoint ? checkpoint->later : NULL;
    spare[context].count -= checkpoint != NULL;
    return checkpoint;
}

void add_checkpoint(unsigned context, int index, CUevent event) {
    checkpoints[context][index].event = event;
    give_back(context, &checkpoints[context][index]);
}

CUevent event_of(const Checkpoint *checkpoint) {
    return checkpoint->event;
}

static void remove_checkpoint(Lane *lane, Checkpoint *checkpoint) {
    *(checkpoint->earlier ? &checkpoint->earlier->later : &lane->oldest) = checkpoint->later;
    *(checkpoint->later ? &checkpoint->later->earlier : &lane->latest) = checkpoint->earlier;
    give_back(lane->context, checkpoint);
}

static void note_finished(unsigned index, uint64_t below) {
    if (record->finished_below[index] < below)
        __atomic_store_n(&record->finished_below[index], below, __ATOMIC_RELEASE);
}

static bool is_idle(unsigned index) {
    return lanes[index].calls == 0 && !lanes[index].oldest &&
           record->finished_below[index] > lanes[index].last_number;
}

/* Returns MOST_LANES if all are busy. */
static unsigned lane_for(const Work *work) {
    static unsigned hand;
    const uint64_t key = fold(fold(0, work->stream), work->context);
    const Entry *known = table_find(&lanes_by_stream, key);
    if (known)
        return (unsigned)known->value;
    unsigned index = lane_count;
    for (unsigned tries = 0; index == MOST_LANES && tries < MOST_LANES; tries++)
        index = is_idle(++hand % MOST_LANES) ? hand % MOST_LANES : MOST_LANES;
    if (index == MOST_LANES || !table_add(&lanes_by_stream, (Entry){.key = key, .value = index}))
        return MOST_LANES;
    if (index < lane_count)
        table_remove(&lanes_by_stream, table_find(&lanes_by_stream, lanes[index].key));
    lane_count += index == lane_count;
    lanes[index] =
        (Lane){.key = key, .context = work->context, .generation = lanes[index].generation};
    note_finished(index, record->work_count + 1);
    return index;
}

/* The number comes last, since the command may be reading the slot. */
static uint64_t take_slot(const Work *work) {
    for (int probe = 0; probe < PROBES; probe++) {
        const uint64_t number = ++record->work_count;
        Work *slot = &record->work[number % WORK_SLOTS];
        if (!is_unfinished(record, slot)) {
            __atomic_store_n(&slot->number, 0, __ATOMIC_RELAXED);
            __atomic_thread_fence(__ATOMIC_RELEASE);
            *slot = *work;
            __atomic_store_n(&slot->number, number, __ATOMIC_RELEASE);
            __builtin_prefetch(&record->work[(number + 2) % WORK_SLOTS], 1);
            return number;
        }
    }
    return 0;
}

/* Nothing need tell a launch from one that would be reported in the same words. */
static bool is_repeat(const Lane *lane, const Work *work) {
    const Work *last = &record->work[lane->last_number % WORK_SLOTS];
    return lane->repeats < MOST_REPEATS && last->number == lane->last_number &&
           is_alike(last, work);
}

/* While another call is in the lane, nobody knows whose work comes first. A write makes the latest
   checkpoint needless, and so its event serves again. */
Ticket enter_lane(Work *work) {
    const unsigned index = lane_for(work);
    if (index == MOST_LANES)
        return (Ticket){0};
    Lane *lane = &lanes[index];
    const bool was_idle = is_idle(index);
    const bool may_write = !was_idle && lane->calls == 0 && work->kind != COPY_WORK;
    const bool writes = may_write && !is_repeat(lane, work);
    const bool is_short =
        !may_write && lane->latest && spare[lane->context].count <= RESERVED_CHECKPOINTS;
    work->lane = (uint16_t)index;
    work->follows_a_mark = was_idle || writes;
    work->may_be_first = lane->calls > 0 || is_short;
    if (was_idle)
        __atomic_store_n(&record->marks[lane->context][index], (uint32_t)record->work_count,
                         __ATOMIC_RELAXED);
    const uint64_t number = take_slot(work);
    if (!number)
        return (Ticket){0};
    if (lane->latest && (may_write || is_short))
        remove_checkpoint(lane, lane->latest);
    lane->last_number = number;
    lane->repeats = may_write && !writes ? lane->repeats + 1 : 0;
    lane->calls++;
    return (Ticket){
        .number = number, .lane = index, .generation = lane->generation, .needs_write = writes};
}

bool leave_lane(Ticket *ticket, bool was_queued) {
    Lane *lane = &lanes[ticket->lane];
    if (lane->generation != ticket->generation)
        return false;
    if (!was_queued)
        __atomic_store_n(&record->work[ticket->number % WORK_SLOTS].number, 0, __ATOMIC_RELAXED);
    if (--lane->calls > 0)
        return false;
    ticket->covers = lane->last_number + 1;
    ticket->checkpoint = take_spare(lane->context);
    return true;
}

void queue_checkpoint(Ticket ticket, bool was_recorded) {
    Lane *lane = &lanes[ticket.lane];
    Checkpoint *checkpoint = ticket.checkpoint;
    if (lane->generation != ticket.generation)
        return;
    *checkpoint = (Checkpoint){checkpoint->event, ticket.covers, lane->latest, NULL};
    *(lane->latest ? &lane->latest->later : &lane->oldest) = checkpoint;
    lane->latest = checkpoint;
    if (!was_recorded)
        remove_checkpoint(lane, checkpoint);
}

Question next_question(unsigned lane) {
    while (lane < lane_count && !lanes[lane].oldest)
        lane++;
    return lane < lane_count
               ? (Question){lanes[lane].oldest->event, lanes[lane].oldest->covers, lane}
               : (Question){0};
}

/* The event may have gone on to other work meanwhile, and the answer is then void. */
void take_answer(Question question, CUresult answer) {
    Lane *lane = &lanes[question.lane];
    if (answer == CUDA_ERROR_NOT_READY || !lane->oldest || lane->oldest->event != question.event ||
        lane->oldest->covers != question.covers)
        return;
    if (answer == CUDA_SUCCESS)
        note_finished(question.lane, question.covers);
    remove_checkpoint(lane, lane->oldest);
}

/* The events have ended with the context. */
void forget_lanes_of(unsigned context) {
    for (unsigned index = 0; index < lane_count; index++) {
        Lane *lane = &lanes[index];
        if (lane->context != context)
            continue;
        *lane = (Lane){.key = lane->key, .context = context, .generation = lane->generation + 1};
        note_finished(index, record->work_count + 1);
    }
    spare[context].first = NULL;
    spare[context].count = 0;
}

void forget_every_lane(void) {
    memset(spare, 0, sizeof spare);
    lane_count = 0;
}
