#include "cli/duration.h"

#include "os/clock.h"
#include "os/setting_syntax.h"

#include <stdlib.h>

bool parse_duration(const char *text, int64_t *ns) {
    static const struct {
        const char *words;
        double seconds;
    } UNITS[] = {{"ms msec", 1e-3},
                 {" s sec secs second seconds", 1},
                 {"m min mins minute minutes", 60},
                 {"h hr hrs hour hours", 3600},
                 {"d day days", 86400}};
    Value value;
    Value unit;
    char *rest = NULL;
    size_t place = 0;
    if (!normalise_value(text, &value))
        return false;
    const double number = strtod(value.text, &rest);
    for (size_t i = 0; normalise_value(rest, &unit) && i < sizeof UNITS / sizeof *UNITS; i++) {
        const double seconds = number * UNITS[i].seconds;
        if (parse_word(&unit, UNITS[i].words, &place) && seconds >= 1e-3 &&
            seconds <= 366 * 86400) {
            *ns = (int64_t)(seconds * NS_PER_SECOND);
            return true;
        }
    }
    return false;
}
