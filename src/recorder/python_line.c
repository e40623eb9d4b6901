/* A CUDA call may not hold the interpreter's lock, and taking it could deadlock. So this uses only
   what is safe without it: the thread's own frames, and the traceback writer of faulthandler.
   Python 3.11 and 3.12 export that. */
#include "recorder/python_line.h"

#include "os/unhooked.h"
#include "recorder/record.h"
#include "recorder/table.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    DEEPEST = 100,
    MOST_STACKS = 1 << 16,
    /* Offsets in PyThreadState and _PyInterpreterFrame. */
    C_FRAME = 56,
    INSTRUCTION = 56
};

static void *(*thread_state)(void);
static int (*is_finalizing)(void);
static void (*dump_traceback)(int file, void *state);
static size_t current_frame_offset, previous_frame_offset;
static Table lines;

#define FIND(variable, name) \
    ((variable) = __extension__(__typeof__(variable)) UNHOOKED_DLSYM(RTLD_DEFAULT, name))

bool find_python(void) {
    const unsigned long *version = UNHOOKED_DLSYM(RTLD_DEFAULT, "Py_Version");
    const unsigned long release = version ? *version >> 16 : 0;
    FIND(is_finalizing, "_Py_IsFinalizing");
    if ((release == 0x030b || release == 0x030c) && is_finalizing)
        FIND(dump_traceback, "_Py_DumpTraceback");
    current_frame_offset = release == 0x030b ? 8 : 0;
    previous_frame_offset = release == 0x030b ? 48 : 8;
    FIND(thread_state, "PyGILState_GetThisThreadState");
    dlerror();
    return thread_state != NULL;
}

static const char *field(const void *object, size_t offset) {
    return object ? *(const char *const *)((const char *)object + offset) : NULL;
}

static uint64_t key_of_stack(const void *state) {
    const char *frame = field(field(state, C_FRAME), current_frame_offset);
    uint64_t key = 0;
    for (int depth = 0; frame && depth < DEEPEST; depth++) {
        key = fold(key, (uintptr_t)field(frame, INSTRUCTION));
        frame = field(frame, previous_frame_offset);
    }
    return key;
}

static bool is_installed(const char *line) {
    return strstr(line, "-packages/") || strstr(line, "/lib/python3") || strstr(line, "\"<frozen");
}

/* Lines are like:  File "train.py", line 7 in step */
static Text choose_line(FILE *traceback) {
    char line[1200];
    char chosen[sizeof line] = "";
    for (bool done = false; !done && fgets(line, sizeof line, traceback);) {
        const char *path = strchr(line, '"');
        const char *number = strstr(line, "\", line ");
        if (!path || !number)
            continue;
        done = !is_installed(line);
        const char *rest = number + strlen("\", line ");
        if (done || !*chosen)
            snprintf(chosen, sizeof chosen, "%.*s:%.*s", (int)(number - path - 1), path + 1,
                     (int)strcspn(rest, "\n"), rest);
    }
    return *chosen ? intern(chosen) : 0;
}

static Text read_line(void *state) {
    const int file = open_memory_file();
    FILE *traceback = file < 0 ? NULL : fdopen(file, "r");
    if (!traceback) {
        close(file);
        return 0;
    }
    dump_traceback(file, state);
    const Text line = fseek(traceback, 0, SEEK_SET) == 0 ? choose_line(traceback) : 0;
    fclose(traceback);
    return line;
}

Text python_line(void) {
    void *state = thread_state && dump_traceback && !is_finalizing() ? thread_state() : NULL;
    const uint64_t key = key_of_stack(state);
    if (key == 0)
        return 0;
    lock_record();
    const Entry *known = table_find(&lines, key);
    const bool needs_reading = !known && lines.count < MOST_STACKS;
    Text line = known ? (Text)known->value : 0;
    unlock_record();
    if (!needs_reading)
        return line;
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    line = read_line(state);
    pthread_setcancelstate(cancel_state, NULL);
    lock_record();
    if (!table_find(&lines, key))
        table_add(&lines, (Entry){.key = key, .value = line});
    unlock_record();
    return line;
}
