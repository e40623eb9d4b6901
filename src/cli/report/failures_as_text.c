/* The findings about calls that failed. */
#include "cli/report/phrases.h"
#include "cli/report/record_access.h"
#include "hooks/fault_hint.h"

#include <inttypes.h>

enum {
    MOST_ROUNDING = 20 << 20 /* of a request, by PyTorch's allocator */
};

static const char *on_device(int device) {
    return device == UNKNOWN ? "" : format(" on device %d", device);
}

static void write_fault(FILE *file, const Summary *summary) {
    const ProcessRecord *record = summary->record;
    const uint32_t count = record->suspect_count;
    say(file, "  DEVICE FAULT: %s%s, %s", text_at(record, record->fault.error),
        on_device(record->fault.device),
        count == 0   ? "in work other than the launches that were followed"
        : count == 1 ? "in"
                     : format("in one of %u launches, in different streams or threads:", count));
    for (size_t i = 0; i < at_most(count, MOST_SUSPECTS); i++)
        write_work(file, summary, &record->suspects[i]);
    if (record->lost_launches)
        say(file, "    Some launches could not be followed, and may be the cause too.");
    say(file, "    First returned by %s", call_text(summary, record->fault.site));
    if (may_be_stack_overflow(record->fault.code) &&
        record->counters[LEAN_TRIMMED] > record->counters[LEAN_RESTORED])
        say(file, "    " LEAN_FAULT_HINT ".");
}

static void write_cache_hint(FILE *file, Rows holders) {
    bool has_cached = false;
    for (size_t i = 0; i < at_most(holders.count, ROWS_SHOWN); i++)
        has_cached |= holders.rows[i].may_be_cached;
    if (!has_cached)
        return;
    say(file, "    A framework reuses cached blocks, so their places say who first took them, not "
              "who holds them.");
    say(file, "    For that, take its own snapshot: torch.cuda.memory._dump_snapshot after "
              "_record_memory_history,");
    say(file, "    jax.profiler.save_device_memory_profile, or "
              "cupy.cuda.memory_hooks.LineProfileHook.");
}

static void write_exhaustion(FILE *file, const Summary *summary) {
    const Exhaustion *lack = &summary->exhaustion;
    const Failure *failure = &lack->failure;
    say(file, "  OUT OF MEMORY: %s%s", call_text(summary, failure->site),
        failure->bytes ? format(" asked for %s", size_text(failure->bytes)) : "");
    if (lack->total_bytes == 0) {
        say(file,
            "    There was no context%s yet. nvidia-smi lists the processes that hold the memory.",
            on_device(failure->device));
        return;
    }
    say(file, "    Device %d had %s free of %s. This process had allocated %s:", failure->device,
        size_text(lack->free_bytes), size_text(lack->total_bytes),
        size_text(summary->allocated_bytes));
    write_holdings(file, summary->holders, ROWS_SHOWN);
    if (summary->cached_bytes)
        say(file, "    %9s in PyTorch's cache, in no tensor", size_text(summary->cached_bytes));
    write_cache_hint(file, summary->holders);
    if (lack->is_limited)
        say(file, "    That size is the limit that --memory or CUDART_LITE_MEMORY_LIMIT has set.");
    else
        say(file,
            "    Outside those, %s was in use: by other processes, and by contexts, code and "
            "arrays.",
            size_text(summary->outside_bytes));
    if (lack->is_pytorchs && lack->free_bytes / 2 > failure->bytes + MOST_ROUNDING)
        say(file, "    The device had room, so look for a limit, such as "
                  "torch.cuda.set_per_process_memory_fraction.");
}

static void write_unfit_code(FILE *file, const Summary *summary) {
    const ProcessRecord *record = summary->record;
    const Failure failure = record->unfit_code;
    const DeviceUse *device = device_at(record, failure.device);
    say(file, "  KERNELS DO NOT LOAD: %s, from %s", text_at(record, failure.error),
        call_text(summary, failure.site));
    say(file, "    Device %d is %s, of compute capability %u.%u.", failure.device,
        text_at(record, device->name), device->capability / 10, device->capability % 10);
    if (summary->unfit_file)
        say(file, "    %s %s", summary->unfit_file, explain_misfit(summary->fit, summary->target));
    else
        say(file, "    Build that code with nvcc %s", nvcc_flag_for(summary->target));
}

static const char *argument_text(const char *kind, int device) {
    return device == UNKNOWN ? "" : format(", with %s of device %d", kind, device);
}

static void write_error(FILE *file, const Summary *summary, const Failure *failure) {
    say(file, "    %s%s%s%s%s, from %s%s", text_at(summary->record, failure->error),
        failure->bytes ? format(" for %s of %s", size_text(failure->bytes),
                                name_of_resource(failure->resource))
                       : "",
        on_device(failure->device), argument_text("a stream", failure->stream_device),
        argument_text("an event", failure->event_device), call_text(summary, failure->site),
        failure->count > 1 ? format(" (%" PRIu64 " times)", failure->count) : "");
}

static void write_errors(FILE *file, const Summary *summary, bool got_over, const char *heading) {
    size_t count = 0;
    for (const Error *error = summary->errors; error < summary->errors + summary->error_count;
         error++) {
        if (error->got_over != got_over)
            continue;
        if (count == 0 && heading)
            say(file, "%s", heading);
        if (count++ < ROWS_SHOWN)
            write_error(file, summary, &error->failure);
    }
    if (count > ROWS_SHOWN)
        say(file, "    and %s%s", summary->record->lost_errors ? "over " : "",
            counted(count - ROWS_SHOWN, "earlier one"));
}

void write_failures(FILE *file, const Summary *summary) {
    if (summary->record->fault.error)
        write_fault(file, summary);
    if (summary->record->unfit_code.error)
        write_unfit_code(file, summary);
    if (summary->exhaustion.failure.error && !summary->got_over_exhaustion)
        write_exhaustion(file, summary);
    write_errors(file, summary, false, "  LAST ERRORS, latest first:");
}

void write_failures_got_over(FILE *file, const Summary *summary) {
    static const char HEADING[] = "  Calls that failed, and did not end it:";
    if (summary->got_over_exhaustion) {
        say(file, HEADING);
        write_error(file, summary, &summary->exhaustion.failure);
    }
    write_errors(file, summary, true, summary->got_over_exhaustion ? NULL : HEADING);
}
