#pragma once

#include "contender.h"

#include <functional>
#include <vector>

constexpr size_t KiB = 1 << 10;
constexpr size_t MiB = 1 << 20;
constexpr size_t GiB = 1 << 30;

// For one operation, averaged over a burst.
struct Timing {
    double seconds = 0;
    double cpu_seconds = 0;   // of the whole process; 0 if that includes unrelated work
    std::vector<double> each; // the time of each operation, where the spread matters
    double staged = 0;        // the share of the copies that took a fast path of our runtime
};

// Each function runs one short burst and checks its result.
struct Workload {
    std::string name;
    size_t bytes; // 0 for a call, which is reported as a time
    int rounds;   // odd, so that the median is one of them
    std::function<Timing(const Contender &)> on_runtime;
    std::function<Timing()> limit = nullptr; // the bare driver or pinned memory
    const char *setting = "";                // of our runtime, as NAME=VALUE
};
using Workloads = std::vector<Workload>;

Workloads call_workloads();
Workloads copy_workloads();
Workloads run_workloads();
Workloads lone_workloads();
Workloads array_and_batch_workloads();
Workloads priority_workloads();
Workloads pinning_workloads();
Workloads special_copy_workloads();
Workloads contended_workloads();
Workloads shared_stream_workloads();
Workloads opt_in_workloads();

// Runs in each of the competing processes that contended_workloads starts.
void serve_as_neighbour(const Contender &vendor, const Contender &ours, int mailbox_file);

// Each workload adds the pageable copies that it asks a runtime for.
inline unsigned long long copies_made;
inline bool staging_is_expected;

std::string amount(size_t bytes);
double wall_seconds();
double cpu_seconds();
// Keeps this core awake for the next burst, as sleeping would not.
void spin_for(double seconds);

template <typename Operation> Timing time_each(int repeats, Operation operation) {
    const double cpu_before = cpu_seconds();
    const double start = wall_seconds();
    for (int i = 0; i < repeats; i++)
        operation();
    const double seconds = wall_seconds() - start;
    return {seconds / repeats, (cpu_seconds() - cpu_before) / repeats, {}};
}

// Times `count` threads that start together. Each has the current context, and is told its index.
Timing time_threads(int count, const std::function<void(int)> &body);
