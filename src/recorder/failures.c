#include "recorder/failures.h"

#include "recorder/contexts.h"
#include "recorder/holdings.h"
#include "recorder/launches.h"
#include "recorder/record.h"

bool is_fault(CUresult result) {
    return result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT ||
           result == CUDA_ERROR_ASSERT ||
           (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
}

static bool is_unfit_code(CUresult result) {
    return result == CUDA_ERROR_NO_BINARY_FOR_GPU || result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
}

bool is_explained(CUresult result) {
    return result == CUDA_ERROR_OUT_OF_MEMORY || is_fault(result) || is_unfit_code(result);
}

static Failure describe(CUresult result, uint32_t site, unsigned context) {
    const int device = context == NO_CONTEXT ? 0 : device_of_context(context);
    const char *error = NULL;
    char name[256] = "";
    int major = 0;
    int minor = 0;
    behind.cuGetErrorName(result, &error);
    behind.cuDeviceGetName(name, sizeof name - 1, device);
    behind.cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    behind.cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    return (Failure){
        intern(error ? error : "an error"), result, site, (uint32_t)device, intern(name),
        (uint32_t)(major * 10 + minor)};
}

/* Only the first fault is kept: every later call returns it too. */
static void note_fault(Failure failure, unsigned context) {
    if (record->fault.error)
        return;
    list_suspects(context);
    const bool is_elsewhere = record->suspect_count == 0;
    for (unsigned other = 0; is_elsewhere && other < MOST_CONTEXTS; other++)
        list_suspects(other);
    record->fault = failure;
}

void note_failure(CUresult result, uint32_t site, uint64_t asked_bytes) {
    const unsigned context = context_index(NULL);
    const Failure failure = describe(result, site, context);
    size_t available = 0;
    size_t total = 0;
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        behind.cuMemGetInfo(&available, &total);
    read_counters();
    lock_record();
    if (is_fault(result)) {
        note_fault(failure, context);
    } else if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        snapshot_holders((int)failure.device);
        record->asked_bytes = asked_bytes;
        record->free_bytes = available;
        record->total_bytes = total;
        record->exhaustion = failure;
    } else if (!record->unfit_code.error) {
        record->unfit_code = failure;
    }
    unlock_record();
}

void blame_if_alone(const Suspect *launch) {
    lock_record();
    if (record->suspect_count == 0 && record->fault.site == launch->site)
        record->suspects[record->suspect_count++] = *launch;
    unlock_record();
}

void note_allocated(uint64_t bytes) {
    lock_record();
    if (bytes == record->asked_bytes)
        record->exhaustion.error = 0;
    unlock_record();
}
