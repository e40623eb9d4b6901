#include "recorder/threads.h"

#include "recorder/record.h"

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Thread_local Thread *own;
static _Thread_local Thread unlisted; /* serves if the record has no room */
static pthread_key_t end_of_thread;
static bool has_key;

static void give_entry_back(void *unused) {
    (void)unused;
    lock_record();
    if (own)
        *own = (Thread){0};
    unlock_record();
    own = NULL;
}

__attribute__((constructor)) static void create_key(void) {
    has_key = pthread_key_create(&end_of_thread, give_entry_back) == 0;
}

/* The library can be unloaded until a function has been looked up. */
__attribute__((destructor)) static void delete_key(void) {
    if (has_key && !record)
        pthread_key_delete(end_of_thread);
}

__attribute__((cold, noinline)) static Thread *take_entry(void) {
    Thread fresh = {.id = (uint32_t)syscall(SYS_gettid)};
    uint32_t index = 0;
    prctl(PR_GET_NAME, fresh.name);
    lock_record();
    while (index < record->thread_count && record->threads[index].id != 0)
        index++;
    own = index < MOST_CALLERS ? &record->threads[index] : &unlisted;
    *own = fresh;
    record->thread_count += index < MOST_CALLERS && index == record->thread_count;
    record->lost_detail |= index == MOST_CALLERS;
    unlock_record();
    if (has_key)
        pthread_setspecific(end_of_thread, own);
    return own;
}

static Thread *own_entry(void) {
    return own ? own : take_entry();
}

/* The time comes first, so that a reader never takes an old call's for that of a new site. */
void note_call_begins(uint32_t site, int64_t now, bool is_poll) {
    Thread *thread = own_entry();
    if (!is_poll || now - thread->polled_ns > LONGEST_PAUSE_BETWEEN_POLLS_NS)
        thread->start_ns = now;
    thread->polled_ns = is_poll ? now : 0;
    __atomic_store_n(&thread->site, site, __ATOMIC_RELEASE);
    __atomic_store_n(&thread->is_inside, true, __ATOMIC_RELEASE);
}

void note_call_ends(bool found_nothing_ready) {
    Thread *thread = own_entry();
    if (!found_nothing_ready)
        thread->polled_ns = 0;
    __atomic_store_n(&thread->is_inside, false, __ATOMIC_RELEASE);
}

uint32_t this_thread_id(void) {
    return own_entry()->id;
}

void forget_own_thread(void) {
    own = NULL;
}
