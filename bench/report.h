// Prints the results as a Markdown table.
#pragma once

#include "workload.h"

#include <array>

enum Seat {
    VENDOR,
    OURS,
    CONTROL,
    LIMIT,
    SEATS
};
using Timings = std::array<std::vector<Timing>, SEATS>;

void print_heading(const Contender &vendor, const char *third_seat);
// Returns false if the row should have timed staged copies, and too many fell back to the driver.
bool print_row(const Workload &work, const Timings &timings);
