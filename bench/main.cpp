// Runs each workload on the vendor's runtime, on ours and on a second instance of the vendor's, in
// turn and in one process, so that all three meet the same machine. An argument selects by name.
#include "workload.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <thread>

namespace {

enum Seat {
    VENDOR,
    OURS,
    CONTROL,
    LIMIT,
    SEATS
};
using Samples = std::vector<double>;
using Timings = std::array<Samples, SEATS>;

double percentile(Samples samples, double share) {
    std::sort(samples.begin(), samples.end());
    return samples[std::lround(share * static_cast<double>(samples.size() - 1))];
}

Timings measure(const Workload &work, const std::array<Contender, LIMIT> &runtimes) {
    Timings timings;
    // Round 0 is a warm-up. The order rotates, so nobody always follows the same neighbour.
    for (int round = 0; round <= work.rounds; round++) {
        for (int turn = 0; turn < SEATS; turn++) {
            const int seat = (round + turn) % SEATS;
            if (seat == LIMIT && !work.limit)
                continue;
            const double seconds = seat == LIMIT ? work.limit() : work.on_runtime(runtimes[seat]);
            if (round > 0)
                timings[seat].push_back(seconds);
        }
    }
    return timings;
}

void print_figure(const Workload &work, const Samples &seconds) {
    if (seconds.empty())
        printf(" %12s |", "");
    else if (work.bytes)
        printf(" %7.1f GB/s |", static_cast<double>(work.bytes) / percentile(seconds, 0.5) / 1e9);
    else
        printf(" %9.1f ns |", percentile(seconds, 0.5) * 1e9);
}

void print_ratio(const Samples &baseline, const Samples &other) {
    Samples ratios(baseline.size());
    std::transform(baseline.begin(), baseline.end(), other.begin(), ratios.begin(),
                   std::divides<>());
    printf(" %5.2fx (%5.2f to %5.2f) |", percentile(ratios, 0.5), percentile(ratios, 0.1),
           percentile(ratios, 0.9));
}

void print_heading(const Contender &vendor) {
    cudaDeviceProp properties;
    int version = 0;
    MUST(FUNCTION(vendor, cudaGetDeviceProperties)(&properties, 0));
    MUST(FUNCTION(vendor, cudaRuntimeGetVersion)(&version));
    printf("%s, %u CPUs, NVIDIA's runtime %d.%d. Medians; ratios also give the 10th to 90th "
           "percentile.\n\n",
           properties.name, std::thread::hardware_concurrency(), version / 1000,
           version % 1000 / 10);
    printf("| %-36s | %12s | %12s | %12s | %-23s | %-23s |\n", "Work", "NVIDIA's", "Ours", "Limit",
           "Speed-up", "NVIDIA's against itself");
    puts("|---|---:|---:|---:|---|---|");
}

} // namespace

int main(int argc, char **argv) {
    const std::string wanted = argc > 1 ? argv[1] : "";
    const std::array<Contender, LIMIT> runtimes = {Contender(VENDOR_LIBRARY),
                                                   Contender(OUR_LIBRARY),
                                                   Contender(private_copy_of(VENDOR_LIBRARY))};
    require(runtimes[OURS].is_ours() && !runtimes[VENDOR].is_ours() && !runtimes[CONTROL].is_ours(),
            "the wrong runtime answered");
    print_heading(runtimes[VENDOR]);
    for (const auto &workloads : {copy_workloads(), call_workloads()}) {
        for (const Workload &work : workloads) {
            if (work.name.find(wanted) == std::string::npos)
                continue;
            const Timings timings = measure(work, runtimes);
            printf("| %-36s |", work.name.c_str());
            for (const Seat seat : {VENDOR, OURS, LIMIT})
                print_figure(work, timings[seat]);
            print_ratio(timings[VENDOR], timings[OURS]);
            print_ratio(timings[VENDOR], timings[CONTROL]);
            puts("");
            fflush(stdout);
        }
    }
}
