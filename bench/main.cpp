// Runs each workload on NVIDIA's runtime, on ours, and on a second instance of NVIDIA's as a
// control. They take turns in one process, so all three see the same conditions. An argument
// selects workloads by name. BENCHMARK_RIVAL names a library to replace the control, such as an
// earlier release of ours.
#include "buffers.h"
#include "report.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>
#include <regex>

namespace {

constexpr int SKIPPED = 77;

// A runtime reads its settings once, so each setting gets its own instance.
const Contender &ours_with(const std::string &setting) {
    static std::map<std::string, Contender> instances;
    if (instances.count(setting) == 0) {
        const std::string name = setting.substr(0, setting.find('='));
        if (!setting.empty())
            MUST(setenv(name.c_str(), setting.substr(name.size() + 1).c_str(), 1));
        const Contender &made =
            instances.try_emplace(setting, private_copy_of(OUR_LIBRARY)).first->second;
        unsetenv(name.c_str());
        require(made.is_ours(), "the wrong runtime answered");
        if (setting.empty())
            warm_up(made);
    }
    return instances.at(setting);
}

unsigned long long copies_staged(const Contender &ours) {
    return ours.counter("ring.copies") + ours.counter("medium.copies") +
           ours.counter("download.prefaulted");
}

Timing on_ours(const Workload &work, const Contender &ours) {
    const unsigned long long before = copies_staged(ours);
    copies_made = 0;
    Timing timing = work.on_runtime(ours);
    timing.staged = static_cast<double>(copies_staged(ours) - before) /
                    static_cast<double>(std::max(copies_made, 1ULL));
    return timing;
}

Timings measure(const Workload &work, const std::array<const Contender *, LIMIT> &runtimes) {
    Timings timings;
    staging_is_expected = false;
    // Rounds up to 0 are a warm-up, unless the work is too long to need one. The order is shuffled,
    // so that no runtime always runs after the same other one.
    static std::mt19937 random; // NOLINT(bugprone-random-generator-seed): runs should repeat
    std::array<Seat, SEATS> order = {VENDOR, OURS, CONTROL, LIMIT};
    for (int round = work.bytes >= GiB        ? 1
                     : work.bytes >= 16 * MiB ? 0
                                              : -2;
         round <= work.rounds; round++) {
        std::shuffle(order.begin(), order.end(), random);
        for (const Seat seat : order) {
            if (seat == LIMIT && !work.limit)
                continue;
            const Timing timing = seat == LIMIT  ? work.limit()
                                  : seat == OURS ? on_ours(work, *runtimes.at(seat))
                                                 : work.on_runtime(*runtimes.at(seat));
            if (round > 0)
                timings.at(seat).push_back(timing);
        }
    }
    return timings;
}

// Returns false if a row skipped its fast path.
bool run(const std::regex &wanted, const Contender &vendor) {
    const char *rival = getenv("BENCHMARK_RIVAL");
    const Contender control(private_copy_of(rival ? rival : VENDOR_LIBRARY));
    require(!vendor.is_ours() && (rival || !control.is_ours()), "the wrong runtime answered");
    if (control.is_ours())
        warm_up(control);
    print_heading(vendor, rival ? "The rival's speed-up" : "NVIDIA's against itself");
    bool complete = true;
    for (const Workloads &group :
         {call_workloads(), copy_workloads(), run_workloads(), lone_workloads(),
          special_copy_workloads(), pinning_workloads(), opt_in_workloads(), contended_workloads(),
          array_and_batch_workloads(), priority_workloads(), shared_stream_workloads()})
        for (const Workload &work : group)
            if (std::regex_search(work.name, wanted))
                complete &=
                    print_row(work, measure(work, {&vendor, &ours_with(work.setting), &control}));
    return complete;
}

} // namespace

int main(int argc, char **argv) try {
    const Contender vendor(VENDOR_LIBRARY);
    if (argc == 3 && argv[1] == std::string("--neighbour"))
        serve_as_neighbour(vendor, ours_with(""), std::stoi(argv[2]));
    return run(std::regex(argc > 1 ? argv[1] : ""), vendor) ? EXIT_SUCCESS : SKIPPED;
} catch (const std::exception &error) {
    fail(error.what());
}
