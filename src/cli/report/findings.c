#include "cli/report/findings.h"

#include "os/clock.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_TO_COMPARE = 3,
    SHORTEST_HANG_NS = NS_PER_SECOND / 2
};

/* Where no process has a rank, those that were at work to the last are compared. */
static bool is_compared(const Summary *summary, bool by_rank) {
    return by_rank ? summary->record->rank != UNKNOWN
                   : summary->ending == RUNNING || summary->standing.wait_count > 0;
}

/* A majority vote finds the only likeness that more than half can have. */
static void find_who_differs(Findings *findings) {
    Summary *const end = findings->summaries + findings->count;
    const char *usual = NULL;
    bool by_rank = false;
    bool hangs = false;
    size_t lead = 0;
    size_t compared = 0;
    size_t alike = 0;
    for (const Summary *each = findings->summaries; each < end; each++) {
        by_rank |= each->record->rank != UNKNOWN;
        hangs |= has_waited(&each->standing, SHORTEST_HANG_NS);
    }
    for (const Summary *each = findings->summaries; hangs && each < end; each++) {
        if (!is_compared(each, by_rank))
            continue;
        usual = lead == 0 ? each->standing.likeness : usual;
        lead = strcmp(usual, each->standing.likeness) == 0 ? lead + 1 : lead - 1;
        compared++;
    }
    for (const Summary *each = findings->summaries; usual && each < end; each++)
        alike += is_compared(each, by_rank) && strcmp(usual, each->standing.likeness) == 0;
    if (compared < FEWEST_TO_COMPARE || 2 * alike <= compared || alike == compared)
        return;
    findings->alike = alike;
    for (Summary *each = findings->summaries; each < end; each++)
        each->differs = is_compared(each, by_rank) && strcmp(usual, each->standing.likeness) != 0;
}

/* A job starter may only count the devices. */
static bool has_something_to_say(const Summary *summary) {
    return summary->record->device_count > 0 || summary->standing.wait_count > 0 ||
           summary->severity == FAILED || (summary->error_count > 0 && summary->ending != RUNNING);
}

static bool is_done_with(const Process *process) {
    return !process->is_running && process->status == 0 && process->record->rank == UNKNOWN;
}

static Findings examine(Job *job, bool is_over) {
    Findings findings = {job, new_array(job->collector.count, sizeof(Summary)), 0, 0, {0}};
    for (size_t i = 0; i < job->collector.count; i++) {
        Process *process = &job->collector.processes[i];
        look_at(process);
        if (is_over && process->pid == job->pid) {
            process->end_ns = job->end_ns;
            process->status = job->status;
            process->is_running = false;
        }
        if (!is_over && is_done_with(process))
            continue;
        findings.summaries[findings.count] = summarise(process, is_over && job->status == 0);
        findings.count += has_something_to_say(&findings.summaries[findings.count]);
    }
    find_who_differs(&findings);
    return findings;
}

Findings examine_ended(Job *job) {
    Findings findings = examine(job, true);
    findings.others_running = find_others_running(&job->collector);
    return findings;
}

Findings examine_running(Job *job) {
    job->end_ns = now_ns();
    return examine(job, false);
}

static int by_interest(const void *one, const void *other) {
    const Summary *first = *(const Summary *const *)one;
    const Summary *second = *(const Summary *const *)other;
    if (first->differs != second->differs)
        return first->differs ? -1 : 1;
    if (first->severity != second->severity)
        return (int)second->severity - (int)first->severity;
    if (first->record->rank != second->record->rank)
        return first->record->rank < second->record->rank ? -1 : 1;
    return (first > second) - (first < second);
}

const Summary **in_order_of_interest(const Findings *findings) {
    const Summary **order = (const Summary **)new_array(findings->count, sizeof(Summary *));
    for (size_t i = 0; i < findings->count; i++)
        order[i] = &findings->summaries[i];
    qsort((void *)order, findings->count, sizeof(Summary *), by_interest);
    return order;
}
