/* cudart-lite's own functions, for counters and diagnosis. */
#include "cudart_lite.h"
#include "observe/counters.h"
#include "runtime/runtime.h"

cudaError_t cudartLiteGetCounter(const char *name, unsigned long long *value) {
    unsigned long long in_front = 0;
    if (!name || !value || !counter_read(name, value))
        return cudaErrorInvalidValue;
    if (runtime.ready && runtime.front_counter && runtime.front_counter(name, &in_front) == 0)
        *value += in_front;
    return cudaSuccess;
}

const char *cudartLiteExplainStart(void) {
    return runtime_explain_start();
}
