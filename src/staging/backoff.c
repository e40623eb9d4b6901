#include "staging/backoff.h"

enum {
    FEWEST_SKIPS = 8,
    MOST_DOUBLINGS = 4
};

void backoff_note(Backoff *backoff, bool paid) {
    const int before = backoff->losses;
    if (paid) {
        if (before > 0) {
            backoff->losses = before - 1;
            backoff->skips_left = 0;
        }
        return;
    }
    /* A single loss may be noise, so skipping starts with the second. */
    if (before > 0)
        backoff->skips_left = FEWEST_SKIPS << (before - 1);
    if (before <= MOST_DOUBLINGS)
        backoff->losses = before + 1;
}

bool backoff_skips(Backoff *backoff) {
    if (backoff->skips_left <= 0)
        return false;
    backoff->skips_left--;
    return true;
}
