/* PyTorch's allocator keeps the blocks that it has taken from the driver, so their sites say
   nothing of who uses them now. It tells its profiler of each tensor, and the preloaded library
   tells us. */
#include "driver/front.h"
#include "recorder/contexts.h"
#include "recorder/failures.h"
#include "recorder/record.h"
#include "recorder/sites.h"

static const char CALLER[] = "PyTorch's allocator";

void cudartLiteTensorChanged(const void *memory, int64_t bytes, int device) {
    if (!is_recording())
        return;
    const uint32_t site = bytes > 0 ? site_of_caller(CALLER, ALLOCATING_CALL, false) : 0;
    lock_record();
    if (bytes > 0)
        hold(BY_TENSOR, (uintptr_t)memory, (uint64_t)bytes,
             (Origin){site, TENSORS, NO_CONTEXT, device});
    else
        ledger_let_go(&holdings, ledger_key(BY_TENSOR, (uintptr_t)memory));
    record->work_done += bytes > 0;
    unlock_record();
}

void cudartLiteTensorRefused(int64_t bytes, int device) {
    if (!is_recording())
        return;
    Failure failure =
        new_failure(CALLER, CUDA_ERROR_OUT_OF_MEMORY, "CUDA_ERROR_OUT_OF_MEMORY", device);
    failure.resource = TENSORS;
    failure.bytes = (uint64_t)bytes;
    keep_exhaustion(failure, true);
}
