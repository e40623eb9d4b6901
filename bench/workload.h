#pragma once

#include "contender.h"

#include <chrono>
#include <functional>
#include <vector>

// Each function runs one short burst, checks its result, and gives the seconds for one operation.
struct Workload {
    std::string name;
    size_t bytes; // 0 for a call, which is reported as a time
    int rounds;
    std::function<double(const Contender &)> on_runtime;
    std::function<double()> limit; // the bare driver or pinned memory; may be empty
};

std::vector<Workload> copy_workloads();
std::vector<Workload> call_workloads();

template <typename Operation> double seconds_each(int repeats, Operation operation) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; i++)
        operation();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
           repeats;
}
