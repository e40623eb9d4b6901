/* The extensions that look inside. */
#include "core/counters.h"
#include "core/runtime.h"
#include "cudart_lite.h"

cudaError_t cudartLiteGetCounter(const char *name, unsigned long long *value) {
    return name && value && counter_read(name, value) ? cudaSuccess : cudaErrorInvalidValue;
}

const char *cudartLiteExplainStart(void) {
    return runtime_explain_start();
}
