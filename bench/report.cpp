#include "report.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>

namespace {

constexpr double LEAST_STAGED = 0.9;

using Samples = std::vector<double>;
using Rounds = std::vector<Timing>;

double percentile(Samples samples, double share) {
    std::sort(samples.begin(), samples.end());
    return samples[std::lround(share * static_cast<double>(samples.size() - 1))];
}

Samples field_of(const Rounds &rounds, double Timing::*field) {
    Samples samples;
    for (const Timing &timing : rounds)
        samples.push_back(timing.*field);
    return samples;
}

double median(const Rounds &rounds, double Timing::*field = &Timing::seconds) {
    return percentile(field_of(rounds, field), 0.5);
}

double tail(const Rounds &rounds) {
    Samples samples;
    for (const Timing &timing : rounds)
        samples.insert(samples.end(), timing.each.begin(), timing.each.end());
    return percentile(samples, 0.99);
}

void print_time(double seconds) {
    const int unit = seconds < 1e-6 ? 0 : seconds < 1e-3 ? 1 : 2;
    printf(" %.4g %s", seconds * 1e9 / std::pow(1000, unit), std::array{"ns", "us", "ms"}.at(unit));
}

// Below 1 MiB, a copy's time is more informative than its bandwidth.
void print_figure(const Workload &work, const Rounds &rounds) {
    if (!rounds.empty() && work.bytes >= MiB)
        printf(" %.1f GB/s", static_cast<double>(work.bytes) / median(rounds) / 1e9);
    else if (!rounds.empty())
        print_time(median(rounds));
    printf(" |");
}

void print_ratio(const Rounds &baseline, const Rounds &other) {
    Samples ratios;
    for (size_t round = 0; round < baseline.size(); round++)
        ratios.push_back(baseline[round].seconds / other[round].seconds);
    printf(" %.2fx (%.2f to %.2f) |", percentile(ratios, 0.5), percentile(ratios, 0.1),
           percentile(ratios, 0.9));
}

} // namespace

void print_heading(const Contender &vendor, const char *third_seat) {
    cudaDeviceProp properties;
    int version = 0;
    MUST(FUNCTION(vendor, cudaGetDeviceProperties)(&properties, 0));
    MUST(FUNCTION(vendor, cudaRuntimeGetVersion)(&version));
    printf("%s, NVIDIA's runtime %d.%d, CPUs allowed: %d.\n\n", properties.name, version / 1000,
           version % 1000 / 10, allowed_cpus());
    printf("| Work | NVIDIA's | Ours | Limit | Speed-up | %s | Our CPU time | Staged | "
           "99th percentile: NVIDIA's, ours |\n",
           third_seat);
    puts("|---|---:|---:|---:|---|---|---:|---:|---|");
}

bool print_row(const Workload &work, const Timings &timings) {
    printf("| %s |", work.name.c_str());
    for (const Seat seat : {VENDOR, OURS, LIMIT})
        print_figure(work, timings.at(seat));
    print_ratio(timings[VENDOR], timings[OURS]);
    print_ratio(timings[VENDOR], timings[CONTROL]);
    if (timings[OURS][0].cpu_seconds != 0)
        printf(" %.0f%%", 100 * median(timings[OURS], &Timing::cpu_seconds) /
                              median(timings[VENDOR], &Timing::cpu_seconds));
    printf(" |");
    const Samples shares = field_of(timings[OURS], &Timing::staged);
    const double staged =
        std::accumulate(shares.begin(), shares.end(), 0.0) / static_cast<double>(shares.size());
    const bool took_its_path = !staging_is_expected || staged >= LEAST_STAGED;
    if (work.bytes > 0 || staged > 0)
        printf(" %.0f%%%s", 100 * staged, took_its_path ? "" : ": SKIPPED the fast path");
    printf(" |");
    if (!timings[OURS][0].each.empty()) {
        print_time(tail(timings[VENDOR]));
        printf(",");
        print_time(tail(timings[OURS]));
    }
    puts(" |");
    fflush(stdout);
    return took_its_path;
}
