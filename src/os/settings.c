#include "os/settings.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Settings settings;

typedef struct {
    const char *name, *accepts;
    bool (*parse)(const char *text, size_t *value);
} Variable;

/* Gives what follows the digits, or null. */
static const char *parse_digits(const char *text, size_t *value) {
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && errno == 0 ? end : NULL;
}

static bool parse_threads(const char *text, size_t *value) {
    const char *rest = parse_digits(text, value);
    return rest && !*rest && *value <= MAX_COPY_THREADS;
}

static bool parse_size(const char *text, size_t *value) {
    static const char UNITS[] = "KMGT";
    const char *rest = parse_digits(text, value);
    if (!rest || !*rest)
        return rest != NULL;
    const char *unit = strchr(UNITS, toupper((unsigned char)*rest));
    return unit && !rest[1] &&
           !__builtin_mul_overflow(*value, (size_t)1 << 10 * (unit - UNITS + 1), value);
}

/* The value is the name's place in a list that ends with null. */
static bool parse_name(const char *text, const char *const *names, size_t *value) {
    for (*value = 0; names[*value]; ++*value)
        if (strcmp(text, names[*value]) == 0)
            return true;
    return false;
}

static bool parse_wait(const char *text, size_t *value) {
    static const char *const NAMES[] = {
        [WAIT_SPIN] = "spin", [WAIT_PARK] = "park", [WAIT_BLOCK] = "block", NULL};
    return parse_name(text, NAMES, value);
}

static bool parse_log(const char *text, size_t *value) {
    static const char *const NAMES[] = {
        [LOG_OFF] = "off", [LOG_ERROR] = "error", [LOG_INFO] = "info", [LOG_TRACE] = "trace", NULL};
    return parse_name(text, NAMES, value);
}

static const Variable LOG = {"CUDART_LITE_LOG", "off, error, info or trace", parse_log};
static const Variable COPY_THREADS = {"CUDART_LITE_COPY_THREADS", "a whole number from 0 to 64",
                                      parse_threads};
static const Variable WAIT = {"CUDART_LITE_WAIT", "spin, park or block", parse_wait};
static const Variable MALLOC_CACHE = {
    "CUDART_LITE_MALLOC_CACHE", "a number of bytes, which may end in K, M, G or T, such as 512M",
    parse_size};

static size_t read_variable(const Variable *variable, size_t fallback, bool complain) {
    const char *text = secure_getenv(variable->name);
    size_t value = 0;
    if (!text || !*text)
        return fallback;
    if (variable->parse(text, &value))
        return value;
    if (complain)
        fprintf(stderr, "cudart-lite: %s takes %s; using the default\n", variable->name,
                variable->accepts);
    return fallback;
}

void read_settings(void) {
    settings.wait = (WaitManner)read_variable(&WAIT, WAIT_SPIN, true);
    settings.malloc_cache = read_variable(&MALLOC_CACHE, 0, true);
}

LogLevel log_setting(void) {
    return (LogLevel)read_variable(&LOG, LOG_OFF, true);
}

static bool under_sanitizer(void) {
    return secure_getenv("NV_SANITIZER_INJECTION_PORT_BASE") != NULL;
}

/* cuda-gdb sets no variable. */
static bool under_debugger(void) {
    static const char FIELD[] = "\nTracerPid:";
    char status[1024] = "";
    const int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const char *field = read(file, status, sizeof status - 1) > 0 ? strstr(status, FIELD) : NULL;
    close(file);
    return field && strtol(field + strlen(FIELD), NULL, 10) != 0;
}

bool driver_errors_are_watched(void) {
    return under_sanitizer() || secure_getenv("CUDA_LOG_FILE") || under_debugger();
}

/* compute-sanitizer would report our pinned memory as the program's leak. */
static size_t default_copy_threads(void) {
    return under_sanitizer() ? 0 : (size_t)SETTING_UNSET;
}

static int copy_threads, early_copy_threads;

static void read_copy_threads(void) {
    copy_threads = (int)read_variable(&COPY_THREADS, default_copy_threads(), true);
}

static void read_early_copy_threads(void) {
    early_copy_threads = (int)read_variable(&COPY_THREADS, default_copy_threads(), false);
}

int copy_threads_setting(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_copy_threads);
    return copy_threads;
}

int early_copy_threads_setting(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_early_copy_threads);
    return early_copy_threads;
}
