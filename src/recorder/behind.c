#include "recorder/behind.h"

struct Behind behind;

static void *find(const char *name) {
    void *found = driver_symbol(name);
    return found ? found : __extension__(void *) missing_function;
}

/* The header's macros add the version to each name. */
#define SPELLED(name) #name
#define FIND(name) behind.name = __extension__(__typeof__(name) *) find(SPELLED(name));

void find_queries(void) {
    EVERY_QUERY(FIND)
}

bool is_capturing(CUstream stream) {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    return behind.cuStreamIsCapturing(stream, &status) != CUDA_SUCCESS ||
           status != CU_STREAM_CAPTURE_STATUS_NONE;
}
