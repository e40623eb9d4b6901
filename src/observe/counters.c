#include "observe/counters.h"

#include "os/string_list.h"

#include <stdatomic.h>
#include <string.h>

#define NAME(id, name, meaning) name "\0"
static const char NAMES[] = EVERY_COUNTER(NAME);
#define MEANING(id, name, meaning) meaning "\0"
static const char MEANINGS[] = EVERY_COUNTER(MEANING);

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
    return nth_string(NAMES, counter);
}

const char *counter_meaning(Counter counter) {
    return nth_string(MEANINGS, counter);
}
