#include "recorder/failures.h"

#include "driver/driver.h"
#include "hooks/budget.h"
#include "observe/unfinished.h"
#include "recorder/contexts.h"
#include "recorder/record.h"
#include "recorder/runtime_calls.h"
#include "recorder/sites.h"

#include <stdlib.h>
#include <string.h>

/* A runtime learns from a failing call that it has to start, and then makes the call again. */
static _Thread_local struct {
    const Function *function;
    const ProcessRecord *record;
    Failure *entry;
    uint32_t site;
} to_be_retried;

bool is_fault(CUresult result) {
    static const CUresult FAULTS[] = {
        CUDA_ERROR_ECC_UNCORRECTABLE,  CUDA_ERROR_NVLINK_UNCORRECTABLE,
        CUDA_ERROR_CONTAINED,          CUDA_ERROR_ILLEGAL_ADDRESS,
        CUDA_ERROR_LAUNCH_TIMEOUT,     CUDA_ERROR_ASSERT,
        CUDA_ERROR_TENSOR_MEMORY_LEAK, CUDA_ERROR_MPS_CLIENT_TERMINATED,
        CUDA_ERROR_EXTERNAL_DEVICE};
    for (size_t i = 0; i < sizeof FAULTS / sizeof *FAULTS; i++)
        if (result == FAULTS[i])
            return true;
    return result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED;
}

static bool is_unfit_code(CUresult result) {
    return result == CUDA_ERROR_NO_BINARY_FOR_GPU || result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
}

Failure new_failure(const char *symbol, int code, const char *error, int device) {
    const uint32_t site = site_of_caller(symbol, OTHER_CALL, true);
    return (Failure){.error = intern(error ? error : "an unknown error"),
                     .code = (uint32_t)code,
                     .site = site,
                     .device = (int16_t)device,
                     .stream_device = UNKNOWN,
                     .event_device = UNKNOWN,
                     .count = 1};
}

static Failure describe(const Call *call) {
    const Function *function = call->function;
    const char *error = NULL;
    behind.cuGetErrorName(call->result, &error);
    Failure failure = new_failure(function->symbol, (int)call->result, error, device_of_call(call));
    failure.resource = function->watch.resource;
    failure.bytes = function->watch.resource ? call->bytes : 0;
    lock_record();
    for (unsigned i = 0; i < function->word_count; i++) {
        const Item item = ledger_find(&holdings, ledger_key(BY_HANDLE, call->words[i]));
        const Holder named = item.key ? record->holders[item.account] : (Holder){0};
        if (named.resource == STREAM)
            failure.stream_device = named.device;
        else if (named.resource == EVENT)
            failure.event_device = named.device;
    }
    unlock_record();
    return failure;
}

static void describe_device(int ordinal) {
    char name[256] = "";
    int major = 0;
    int minor = 0;
    if (ordinal < 0 || ordinal >= MOST_DEVICES || record->devices[ordinal].name)
        return;
    behind.cuDeviceGetName(name, sizeof name - 1, ordinal);
    behind.cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, ordinal);
    behind.cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, ordinal);
    record->devices[ordinal].capability = (uint32_t)(major * 10 + minor);
    record->devices[ordinal].name = intern(name);
}

/* The caller holds the lock. */
static Failure numbered(Failure failure) {
    failure.number = ++record->error_count;
    failure.work_done = record->work_done;
    return failure;
}

Failure *keep_error(Failure failure) {
    Failure *entry = record->errors;
    describe_device(failure.device);
    lock_record();
    for (Failure *each = record->errors; each < record->errors + MOST_ERRORS; each++) {
        if (each->count && each->site == failure.site && each->code == failure.code) {
            failure.count += each->count;
            entry = each;
            break;
        }
        if (entry->count && (!each->count || each->number < entry->number))
            entry = each;
    }
    record->lost_errors |= entry->count && failure.count == 1;
    *entry = numbered(failure);
    unlock_record();
    return entry;
}

void keep_exhaustion(Failure failure, bool is_pytorchs) {
    size_t available = 0;
    size_t total = 0;
    CUcontext popped = NULL;
    describe_device(failure.device);
    if (push_context(context_on_device(failure.device))) {
        behind.cuMemGetInfo(&available, &total);
        behind.cuCtxPopCurrent(&popped);
    }
    /* The limit is not the cause if others have left less of the card than it allows. */
    size_t allowed = available;
    size_t limit = total;
    if (has_memory_limit() && total > 0)
        apply_limit(failure.device, &allowed, &limit);
    const bool is_limited = allowed < available;
    read_counters();
    lock_record();
    record->exhaustion = (Exhaustion){.failure = numbered(failure),
                                      .count = record->exhaustion.count + 1,
                                      .free_bytes = allowed,
                                      .total_bytes = is_limited ? limit : total,
                                      .is_pytorchs = is_pytorchs,
                                      .is_limited = is_limited};
    unlock_record();
}

void note_allocated(uint64_t bytes) {
    if (bytes > 0 && bytes == record->exhaustion.failure.bytes && !record->exhaustion.is_pytorchs)
        record->exhaustion.failure.error = 0;
}

static void add_suspects(const Work *oldest, size_t count, unsigned context) {
    for (const Work *work = oldest; work < oldest + count; work++) {
        if (work->kind == COPY_WORK || (context != NO_CONTEXT && work->context != context))
            continue;
        if (record->suspect_count < MOST_SUSPECTS)
            record->suspects[record->suspect_count] = *work;
        record->suspect_count++;
    }
}

/* A launch may return its own fault, as under CUDA_LAUNCH_BLOCKING. */
static void keep_fault(const Call *call, Failure failure) {
    const unsigned context = context_index(NULL);
    const bool is_launch = call->began_in && call->call_class == LAUNCH_CALL && call->marked_stream;
    size_t count = 0;
    read_counters();
    lock_record();
    if (!record->fault.error) {
        Work *oldest = list_oldest_unfinished(record, true, &count);
        add_suspects(oldest, count, context);
        if (record->suspect_count == 0)
            add_suspects(oldest, count, NO_CONTEXT);
        if (record->suspect_count == 0 && is_launch)
            add_suspects(&call->work, 1, NO_CONTEXT);
        if (record->suspect_count == 1)
            failure.device = record->suspects[0].device;
        record->fault = numbered(failure);
        free(oldest);
    }
    unlock_record();
    describe_device(failure.device);
}

static void keep_unfit_code(Failure failure) {
    /* Code can be loaded with no context. */
    failure.device = failure.device == UNKNOWN ? 0 : failure.device;
    describe_device(failure.device);
    lock_record();
    if (!record->unfit_code.error)
        record->unfit_code = numbered(failure);
    unlock_record();
}

/* Returns false for a failure that has no finding of its own. */
static bool keep_if_explained(const Call *call, Failure failure) {
    const bool is_of_host = failure.resource == PINNED_MEMORY ||
                            (call->function->watch.role == ACQUIRES_HANDLE && failure.device < 0);
    if (is_fault(call->result))
        keep_fault(call, failure);
    else if (is_unfit_code(call->result))
        keep_unfit_code(failure);
    else if (call->result == CUDA_ERROR_OUT_OF_MEMORY && !is_of_host)
        keep_exhaustion(failure, false);
    else
        return false;
    return true;
}

/* These are answers. After a fault, every call returns it again. */
static bool is_no_failure(const Call *call) {
    return call->result == CUDA_ERROR_NOT_READY || call->result == CUDA_ERROR_DEINITIALIZED ||
           call->function->watch.role == LOOKS_UP ||
           ((lacks_context(call->result) || lacks_driver(call->result)) &&
            strncmp(call->function->symbol, "cuCtxGet", strlen("cuCtxGet")) == 0) ||
           !is_recording() || (record->fault.error && record->fault.code == call->result);
}

__attribute__((cold, noinline)) static void note_failure(const Call *call) {
    if (is_no_failure(call))
        return;
    const Failure failure = describe(call);
    const bool is_kept = keep_if_explained(call, failure);
    if (leave_to_runtime(failure, is_kept, call->function->is_quick) || is_kept)
        return;
    Failure *entry = keep_error(failure);
    if (lacks_context(call->result) || lacks_driver(call->result)) {
        to_be_retried.function = call->function;
        to_be_retried.record = record;
        to_be_retried.entry = entry;
        to_be_retried.site = failure.site;
    }
}

void note_result(const Call *call) {
    if (call->result != CUDA_SUCCESS) {
        note_failure(call);
    } else if (to_be_retried.function == call->function) {
        to_be_retried.function = NULL;
        if (!is_recording() || to_be_retried.record != record)
            return;
        lock_record();
        Failure *entry = to_be_retried.entry;
        entry->count -= entry->count > 0 && entry->site == to_be_retried.site;
        unlock_record();
    }
}
