#include "observe/call_log.h"

#include "driver/error_table.h"
#include "enum_names.h"
#include "observe/current_call.h"
#include "observe/log.h"
#include "os/string_list.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    char text[1536];
    size_t length;
} Line;

__attribute__((format(printf, 2, 3))) static void add(Line *line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text + line->length, sizeof line->text - line->length, format, arguments);
    va_end(arguments);
    line->length += strlen(line->text + line->length);
}

static void add_fields(Line *line, const Word *words, size_t first, size_t count) {
    for (size_t i = first; i < count; i++)
        add(line, "%s%" PRIu64, i ? ", " : "{", words[i]);
    add(line, "}");
}

static void add_enum(Line *line, ArgumentKind kind, Word value) {
    __extension__ static const char NAMES[] = ENUM_NAMES;
    const char *at = nth_string(NAMES, kind - ARGUMENT_UNSIGNED - 1);
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it takes NAMES for one string */
    while (*at && strtoull(at, NULL, 0) != value)
        at = strchr(at, ' ') + 1;
    const char *name = strchr(at, '=');
    if (name)
        add(line, "%.*s", (int)strcspn(name + 1, " "), name + 1);
    else
        add(line, "%" PRIu64, value);
}

/* The kernel reads it, since a call may succeed with a pointer that it never follows. */
static void add_result(Line *line, ArgumentKind kind, Word address) {
    union {
        Word word;
        int number;
        float real;
    } value = {0};
    const size_t size = kind <= ARGUMENT_TO_SIZE ? sizeof value.word : sizeof value.number;
    if (process_vm_readv(getpid(), &(struct iovec){&value, size}, 1,
                         &(struct iovec){(void *)address, size}, 1, 0) != (ssize_t)size)
        return;
    if (kind == ARGUMENT_TO_FLOAT)
        add(line, " -> %g", value.real);
    else if (kind == ARGUMENT_TO_INT)
        add(line, " -> %d", value.number);
    else
        add(line, kind == ARGUMENT_TO_POINTER ? " -> %#" PRIx64 : " -> %" PRIu64, value.word);
}

static void add_time_of_day(Line *line) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    add(line, ", ended %02d:%02d:%02d.%06ld UTC", (int)(now.tv_sec / 3600 % 24),
        (int)(now.tv_sec / 60 % 60), (int)(now.tv_sec % 60), now.tv_nsec / 1000);
}

/* Returns the number of words that the argument takes. */
static size_t add_argument(Line *line, ArgumentKind kind, const Word *words, SymbolNamer *name_of) {
    const void *pointer = kind == ARGUMENT_POINTER || kind == ARGUMENT_TEXT ? (void *)*words : NULL;
    const char *symbol = pointer && kind == ARGUMENT_POINTER ? name_of(pointer) : NULL;
    if (kind > ARGUMENT_UNSIGNED && kind < ARGUMENT_DIM3) {
        add_enum(line, kind, *words);
        return 1;
    }
    switch (kind) {
    case ARGUMENT_TO_POINTER:
    case ARGUMENT_TO_SIZE:
    case ARGUMENT_TO_INT:
    case ARGUMENT_TO_FLOAT:
    case ARGUMENT_POINTER:
        add(line, "%#" PRIx64, *words);
        if (symbol)
            add(line, " <%.200s>", symbol);
        return 1;
    case ARGUMENT_TEXT:
        add(line, pointer ? "\"%.200s\"" : "0%s", pointer ? (const char *)pointer : "");
        return 1;
    case ARGUMENT_INT:
        add(line, "%d", (int)*words);
        return 1;
    case ARGUMENT_UNSIGNED:
    case ARGUMENT_SIZE:
        add(line, "%" PRIu64, *words);
        return 1;
    case ARGUMENT_DIM3:
    case ARGUMENT_EXTENT:
        add_fields(line, words, 0, 3);
        return 3;
    case ARGUMENT_PITCHED:
        add(line, "{%p", (void *)*words);
        add_fields(line, words, 1, 4);
        return 4;
    case ARGUMENT_LOCATION:
        add(line, "{%d, %d}", (int)words[0], (int)words[1]);
        return 2;
    case ARGUMENT_FRAME:
        add(line, "{%" PRIu64 " planes}", *words);
        return 1;
    default:
        add(line, "{...}");
        return 0;
    }
}

/* The file and offset of the call, and the function if that is exported. */
static void add_caller(Line *line, const void *caller) {
    Dl_info found;
    /* One byte before the return address is inside the call, as addr2line needs. */
    const char *call = caller ? (const char *)caller - 1 : NULL;
    if (!call || !dladdr(call, &found))
        add(line, "an unknown place");
    else
        add(line, "%s+%#tx%s%s", found.dli_fname, call - (const char *)found.dli_fbase,
            found.dli_sname ? " in " : "", found.dli_sname ? found.dli_sname : "");
}

void log_call(const CallRecord *call, SymbolNamer *name_of) {
    const cudaError_t error = to_runtime_error(call->result);
    const char *name = call->parameter_names;
    const Word *words = call->words;
    Line line = {0};
    add(&line, "%s(", call_name(call->id));
    for (ArgumentKinds kinds = call->kinds; kinds; kinds >>= ARGUMENT_KIND_BITS) {
        const size_t length = 1 + strcspn(name + 1, ",");
        add(&line, "%.*s=", (int)length, name);
        const ArgumentKind kind = first_kind(kinds);
        const Word *first = words;
        words += add_argument(&line, kind, words, name_of);
        /* A launch's arguments have the type of a result. */
        if (error == cudaSuccess && kind > ARGUMENT_TEXT && kind < ARGUMENT_INT &&
            !memmem(name, length, "arguments", strlen("arguments")))
            add_result(&line, kind, *first);
        name += length;
    }
    add(&line, ") = %s", error_name(error));
    if (logs(LOG_TRACE)) {
        add(&line, " in %.1f us", (double)(call->end_ns - call->start_ns) / 1e3);
        add_time_of_day(&line);
    }
    if (call_has_failed(call->id, call->result))
        add(&line, ": %s", error_text(error));
    add(&line, "; called from ");
    add_caller(&line, call->caller);
    log_line("%s", line.text);
}

/* Drivers from 12.9 keep a log. It is shared by the whole process, so a line may come from another
   thread's call. */
void log_drivers_reasons(unsigned position) {
    char text[2048] = "";
    size_t size = sizeof text - 1;
    if (driver.cuLogsDumpToMemory(&position, text, &size, 0) != CUDA_SUCCESS)
        return;
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const char *after_tags = strstr(line, "] ");
        log_line("  the driver says: %s", after_tags ? after_tags + 2 : line);
    }
}

void log_context(int device, bool created) {
    Line line = {0};
    add(&line, "%s %s the primary context of device %d, called from ",
        current_call.id ? call_name(current_call.id) : "registration",
        created ? "created" : "joined", device);
    add_caller(&line, current_call.caller);
    log_line("%s", line.text);
}
