#include "os/settings.h"

#include "os/peer_list.h"
#include "os/setting_list.h"
#include "os/setting_syntax.h"
#include "os/watchers.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Settings settings;

#define SETTING_ID(name, ...) SETTING_##name,
typedef enum {
    EVERY_SETTING(SETTING_ID)
} Setting;

enum {
    USE_DEFAULT = -1,
    NEEDS_VALUE = -2,
    SMALLEST_LIMIT = 2 << 20
};

typedef struct {
    enum {
        KIND_WORD,
        KIND_COUNT,
        KIND_SIZE,
        KIND_LIMIT,
        KIND_PATH,
        KIND_CARDS
    } kind;
    int when_on;
    const char *name, *words, *takes;
} Rule;

#define RULE(name, kind, words, when_on, takes, ...) \
    {KIND_##kind, when_on, "CUDART_LITE_" #name, words, takes},
static const Rule RULES[] = {EVERY_SETTING(RULE)};

/* A share comes as a number up to WHOLE_DEVICE. A smaller size most likely lacks its unit. */
static bool parse_limit(const Value *value, size_t *number) {
    Value in_units = *value;
    char *sign = strchr(in_units.text, '%');
    if (!sign || sign[1])
        return parse_size(value, number) && *number >= SMALLEST_LIMIT;
    *sign = 'k';
    if (!parse_size(&in_units, number))
        return false;
    *number /= 100;
    return *number > 0 && *number <= WHOLE_DEVICE;
}

static bool parse_by_kind(Setting setting, const Value *value, size_t *number) {
    if (RULES[setting].kind == KIND_COUNT)
        return parse_count(value, number) && *number <= MAX_COPY_THREADS;
    if (RULES[setting].kind == KIND_LIMIT)
        return parse_limit(value, number);
    if (RULES[setting].kind == KIND_SIZE)
        return parse_size(value, number);
    return parse_word(value, RULES[setting].words, number);
}

/* `number` holds the default, which stays if the variable is unset or cannot be read. Returns false
   if it cannot be read. */
static bool read_setting(Setting setting, size_t *number) {
    const char *text = secure_getenv(RULES[setting].name);
    Value value;
    size_t parsed = 0;
    bool on = false;
    if (!normalise_value(text ? text : "", &value))
        return false;
    if (!*value.text || parse_word(&value, "auto default", &parsed))
        return true;
    if (parse_by_kind(setting, &value, &parsed))
        *number = parsed;
    else if (!parse_switch(&value, &on) || (on && RULES[setting].when_on == NEEDS_VALUE))
        return false;
    else if (!on || RULES[setting].when_on != USE_DEFAULT)
        *number = on ? (size_t)RULES[setting].when_on : 0;
    return true;
}

static void complain(Setting setting, const char *outcome) {
    if (&cudartLiteComplaints &&
        atomic_fetch_or(&cudartLiteComplaints, 1U << setting) & 1U << setting)
        return;
    fprintf(stderr, "cudart-lite: %s takes %s; %s\n", RULES[setting].name, RULES[setting].takes,
            outcome);
}

static size_t value_or(Setting setting, size_t number) {
    if (!read_setting(setting, &number))
        complain(setting, "using the default");
    return number;
}

/* Somebody who sets this to anything else most likely has a broken link to avoid. */
const char *denied_peers_setting(void) {
    const char *text = secure_getenv(RULES[SETTING_PEER_ACCESS].name);
    size_t allowed = 1;
    if (text && is_peer_list(text)) {
        const char *copy = strdup(text);
        return copy ? copy : EVERY_PAIR;
    }
    if (read_setting(SETTING_PEER_ACCESS, &allowed))
        return allowed ? NULL : EVERY_PAIR;
    complain(SETTING_PEER_ACCESS, "taking it as off");
    return EVERY_PAIR;
}

bool read_memory_limit(const char *outcome) {
    size_t number = 0;
    const bool is_read = read_setting(SETTING_MEMORY_LIMIT, &number);
    if (!is_read)
        complain(SETTING_MEMORY_LIMIT, outcome);
    settings.memory_share = number <= WHOLE_DEVICE ? number : 0;
    settings.memory_limit = number <= WHOLE_DEVICE ? 0 : number;
    return is_read;
}

void read_settings(void) {
    read_memory_limit("using the default");
    /* compute-sanitizer would report our pinned memory as the program's leak. */
    settings.copy_threads =
        (int)value_or(SETTING_COPY_THREADS, under_compute_sanitizer() ? 0 : (size_t)SETTING_UNSET);
    /* ncu corrupts its heap when our helper builds a graph beside the program's calls. */
    if (under_ncu())
        settings.copy_threads = 0;
    settings.wait = (WaitManner)value_or(SETTING_WAIT, WAIT_SPIN);
    settings.malloc_cache = value_or(SETTING_MALLOC_CACHE, 0);
    settings.fast_pinning = value_or(SETTING_FAST_PINNING, false);
    settings.lean = value_or(SETTING_LEAN, false);
    settings.denied_peers = denied_peers_setting();
}

/* Somebody who sets this to anything else most likely wants cudart-lite out of the way. */
bool disable_setting(void) {
    size_t disabled = 0;
    if (read_setting(SETTING_DISABLE, &disabled))
        return disabled;
    complain(SETTING_DISABLE, "taking it as yes");
    return true;
}

bool front_is_wanted(void) {
    size_t disabled = 0;
    size_t wanted = 1;
    read_setting(SETTING_DRIVER_FRONT, &wanted);
    return wanted && read_setting(SETTING_DISABLE, &disabled) && !disabled;
}

bool driver_front_setting(void) {
    return value_or(SETTING_DRIVER_FRONT, true);
}

/* setenv would free the old array, which another thread's getenv may be reading. The new one holds
   its own text, since this code may be unloaded. */
void limit_queues_if_lean(void) {
    static const char ONE_QUEUE[] = "CUDA_DEVICE_MAX_CONNECTIONS=1";
    size_t lean = 0;
    size_t count = 0;
    if (!read_setting(SETTING_LEAN, &lean) || !lean || getenv("CUDA_DEVICE_MAX_CONNECTIONS"))
        return;
    while (environ[count])
        count++;
    char **extended = (char **)calloc(1, (count + 2) * sizeof *extended + sizeof ONE_QUEUE);
    if (!extended)
        return;
    memcpy((void *)extended, (void *)environ, count * sizeof *extended);
    extended[count] = memcpy((void *)&extended[count + 2], ONE_QUEUE, sizeof ONE_QUEUE);
    __atomic_store_n(&environ, extended, __ATOMIC_RELEASE);
}

LogLevel log_setting(void) {
    return (LogLevel)value_or(SETTING_LOG, LOG_OFF);
}

const char *log_file_setting(void) {
    const char *path = secure_getenv(RULES[SETTING_LOG_FILE].name);
    return path && *path ? path : NULL;
}
