#include "check.h"

#include <malloc.h>
#include <stdatomic.h>

static void count_call(cudaStream_t stream, cudaError_t status, void *calls) {
    *(atomic_int *)calls += !stream && status == cudaSuccess;
}

CASE(callbacks_leave_nothing) {
    atomic_int calls = 0;
    size_t before = 0;
    mallopt(M_ARENA_MAX, 1);
    for (int burst = 0; burst < 2000; burst++) {
        for (int i = 0; i < 50; i++)
            OK(cudaStreamAddCallback(NULL, count_call, &calls, 0));
        EQUAL(cudaStreamAddCallback(NULL, count_call, &calls, 1), cudaErrorInvalidValue);
        OK(cudaStreamSynchronize(NULL));
        before = burst == 100 ? heap_in_use() : before;
    }
    EQUAL(calls, 100000);
    TRUE(heap_in_use() < before + 30000);
}
