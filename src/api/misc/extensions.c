/* cudart-lite's own functions, for counters and diagnosis. */
#include "cudart_lite.h"
#include "observe/counters.h"
#include "runtime/runtime.h"

cudaError_t cudartLiteGetCounter(const char *name, unsigned long long *value) {
    return name && value && counter_read(name, value) ? cudaSuccess : cudaErrorInvalidValue;
}

const char *cudartLiteExplainStart(void) {
    return runtime_explain_start();
}
