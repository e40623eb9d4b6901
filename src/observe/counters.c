#include "observe/counters.h"

#include <stdatomic.h>
#include <string.h>

#define NAME(id, name, meaning) name,
static const char *const NAMES[] = {EVERY_COUNTER(NAME)};
#define MEANING(id, name, meaning) meaning,
static const char *const MEANINGS[] = {EVERY_COUNTER(MEANING)};

static atomic_ullong values[COUNTER_COUNT];

void counter_add(Counter counter, unsigned long long amount) {
    values[counter] += amount;
}

bool counter_read(const char *name, unsigned long long *value) {
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        if (strcmp(name, counter_name(counter)) == 0) {
            *value = values[counter];
            return true;
        }
    }
    return false;
}

unsigned long long counter_value(Counter counter) {
    return values[counter];
}

const char *counter_name(Counter counter) {
    return NAMES[counter];
}

const char *counter_meaning(Counter counter) {
    return MEANINGS[counter];
}
