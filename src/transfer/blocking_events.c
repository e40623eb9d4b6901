#include "transfer/blocking_events.h"

#include "core/runtime.h"
#include "core/settings.h"

#include <search.h>
#include <stdint.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *events;
static atomic_bool any_made;

static int compare(const void *one, const void *other) {
    return ((uintptr_t)one > (uintptr_t)other) - ((uintptr_t)one < (uintptr_t)other);
}

/* The lock may have been held at a fork. */
static bool is_worth_a_look(void) {
    return any_made && !runtime.forked;
}

/* Without memory the event is not noted, and a wait for it sleeps in our way instead. */
void note_event_flags(CUevent event, unsigned flags) {
    const bool blocking = settings.wait != WAIT_SPIN && (flags & CU_EVENT_BLOCKING_SYNC);
    if (blocking)
        any_made = true;
    if (!is_worth_a_look())
        return;
    pthread_mutex_lock(&lock);
    if (blocking)
        tsearch(event, &events, compare);
    else
        tdelete(event, &events, compare);
    pthread_mutex_unlock(&lock);
}

bool is_blocking_event(CUevent event) {
    if (!is_worth_a_look())
        return false;
    pthread_mutex_lock(&lock);
    const bool found = tfind(event, &events, compare) != NULL;
    pthread_mutex_unlock(&lock);
    return found;
}
