#include "api/call_log.h"

#include "driver/error_table.h"
#include "kernels/symbol_table.h"
#include "os/clock.h"
#include "runtime/thread_state.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char text[1024];
    size_t length;
} Line;

__attribute__((format(printf, 2, 3))) static void add(Line *line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text + line->length, sizeof line->text - line->length, format, arguments);
    va_end(arguments);
    line->length += strlen(line->text + line->length);
}

bool call_log_begin(const char *signature, const void *caller) {
    if (logged_call.signature)
        return false;
    logged_call = (LoggedCall){.signature = signature,
                               .caller = caller,
                               .logged = logs(LOG_ERROR),
                               .error_before = (int)this_thread.last_error};
    if (!logged_call.logged)
        return true;
    logged_call.knows_position =
        runtime.ready && !runtime.forked &&
        driver.cuLogsCurrent(&logged_call.driver_log_position, 0) == CUDA_SUCCESS;
    logged_call.start_ns = now_ns();
    return true;
}

/* A kernel or a variable is given by its name too. */
static void add_pointer(Line *line, const void *pointer) {
    SymbolView symbol;
    add(line, "%#tx", (ptrdiff_t)pointer);
    bool known = pointer && symbol_table_peek(pointer, &symbol);
    if (known && symbol.kind == SYMBOL_LOADED_KERNEL)
        known = symbol_table_peek(symbol.handle, &symbol);
    if (known)
        add(line, " <%.200s>", symbol.name);
}

static void add_struct(Line *line, ArgumentKind kind, va_list *arguments) {
    if (kind == ARGUMENT_DIM3) {
        const dim3 shape = va_arg(*arguments, dim3);
        add(line, "{%u, %u, %u}", shape.x, shape.y, shape.z);
    } else if (kind == ARGUMENT_EXTENT) {
        const struct cudaExtent box = va_arg(*arguments, struct cudaExtent);
        add(line, "{%zu, %zu, %zu}", box.width, box.height, box.depth);
    } else if (kind == ARGUMENT_PITCHED) {
        const struct cudaPitchedPtr rows = va_arg(*arguments, struct cudaPitchedPtr);
        add(line, "{%p, %zu, %zu, %zu}", rows.ptr, rows.pitch, rows.xsize, rows.ysize);
    } else if (kind == ARGUMENT_LOCATION) {
        const struct cudaMemLocation location = va_arg(*arguments, struct cudaMemLocation);
        add(line, "{%d, %d}", (int)location.type, location.id);
    } else if (kind == ARGUMENT_FRAME) {
        add(line, "{%u planes}", va_arg(*arguments, cudaEglFrame).planeCount);
    } else {
        /* Both kinds of IPC handle are passed alike. They give access, so they stay out of logs. */
        (void)va_arg(*arguments, cudaIpcMemHandle_t);
        add(line, "{...}");
    }
}

static void add_argument(Line *line, ArgumentKind kind, va_list *arguments) {
    if (kind == ARGUMENT_POINTER) {
        add_pointer(line, va_arg(*arguments, const void *));
    } else if (kind == ARGUMENT_INT) {
        add(line, "%d", va_arg(*arguments, int));
    } else if (kind == ARGUMENT_UNSIGNED) {
        add(line, "%u", va_arg(*arguments, unsigned));
    } else if (kind == ARGUMENT_SIZE) {
        add(line, "%zu", va_arg(*arguments, size_t));
    } else if (kind == ARGUMENT_TEXT) {
        const char *text = va_arg(*arguments, const char *);
        add(line, text ? "\"%.200s\"" : "0%s", text ? text : "");
    } else {
        add_struct(line, kind, arguments);
    }
}

static void add_call(Line *line, unsigned long long kinds, va_list *arguments) {
    const char *name = logged_call.signature;
    size_t length = strcspn(name, " ");
    add(line, "%.*s(", (int)length, name);
    for (const char *separator = ""; name[length]; kinds >>= ARGUMENT_KIND_BITS, separator = ", ") {
        name += length + strspn(name + length, ", ");
        length = strcspn(name, ",");
        add(line, "%s%.*s=", separator, (int)length, name);
        add_argument(line, (ArgumentKind)(kinds % (1 << ARGUMENT_KIND_BITS)), arguments);
    }
    add(line, ")");
}

/* From 12.9 the driver keeps a log of its own. It is the process's, so it may hold what another
   thread caused meanwhile. */
static void log_drivers_reasons(void) {
    char text[2048] = "";
    size_t size = sizeof text - 1;
    if (!logged_call.knows_position ||
        driver.cuLogsDumpToMemory(&logged_call.driver_log_position, text, &size, 0) != CUDA_SUCCESS)
        return;
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const char *after_tags = strstr(line, "] ");
        log_line("  the driver says: %s", after_tags ? after_tags + 2 : line);
    }
}

static void explain_fork(void) {
    static atomic_flag explained = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&explained))
        log_line("  this process was forked after its parent had started CUDA, which cannot then "
                 "be used "
                 "in it; fork before the first CUDA call, or spawn a new program");
}

/* Reading the last error is no failure, whatever it is. */
bool call_has_failed(cudaError_t result) {
    return result != cudaSuccess && result != cudaErrorNotReady &&
           !strstr(logged_call.signature, "LastError");
}

cudaError_t call_log_end(cudaError_t result, unsigned long long kinds, ...) {
    if (!logged_call.logged) {
        logged_call.signature = NULL;
        return result;
    }
    const int saved_errno = errno;
    const double microseconds = (double)(now_ns() - logged_call.start_ns) / 1e3;
    const bool failed = call_has_failed(result);
    if (failed || logs(LOG_TRACE)) {
        const ErrorEntry *error = find_error(to_runtime_error(result));
        Line line = {0};
        va_list arguments;
        va_start(arguments, kinds);
        add_call(&line, kinds, &arguments);
        va_end(arguments);
        add(&line, " = %s", error->name);
        if (logs(LOG_TRACE))
            add(&line, " in %.1f us", microseconds);
        if (failed)
            log_line("%s: %s; called from %s", line.text, error->text, place_of_caller().text);
        else
            log_line("%s", line.text);
    }
    if (failed)
        log_drivers_reasons();
    if (result == cudaErrorInitializationError && runtime.forked)
        explain_fork();
    logged_call.signature = NULL;
    errno = saved_errno;
    return result;
}
