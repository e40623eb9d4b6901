// Checks that the reads and writes of one buffer fit some order of whole operations.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Every write has a stamp of its own, which a read returns. The times are those of the call.
struct Access {
    bool writes;
    uint32_t stamp;
    uint64_t began, ended;
};

// Returns the reason why no order fits, or an empty string. An order must keep calls that did not
// overlap as they were made, and give each read the latest write.
std::string contradiction_in(const std::vector<Access> &history);
