#include "core/settings.h"

#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_once_t read_once = PTHREAD_ONCE_INIT;
static int copy_threads;

static int read_count(const char *name, int most) {
    const char *text = secure_getenv(name);
    if (!text || !*text)
        return SETTING_UNSET;
    char *end = NULL;
    const long value = strtol(text, &end, 10);
    if (isdigit((unsigned char)*text) && !*end && value <= most)
        return (int)value;
    fprintf(stderr, "cudart-lite: %s takes a whole number from 0 to %d; using the default\n", name,
            most);
    return SETTING_UNSET;
}

static void read_settings(void) {
    copy_threads = read_count("CUDART_LITE_COPY_THREADS", MAX_COPY_THREADS);
}

int copy_threads_setting(void) {
    pthread_once(&read_once, read_settings);
    return copy_threads;
}
