#pragma once

#include "workload.h"

// Times each copy by itself, for the 99th percentile.
Timing time_singly(const Contender &runtime, cudaMemcpyKind kind, size_t size, int repeats);
Timing beside_busy_threads(int count, const std::function<Timing()> &burst);
