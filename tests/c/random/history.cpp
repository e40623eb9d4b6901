#include "history.h"

#include <algorithm>
#include <map>

namespace {

// A write and its reads. If one of them ended before another began, the stamp was in the buffer for
// all the time between. Otherwise it was there at some moment while all of them were in progress.
struct Stay {
    const Access *write = nullptr;
    uint64_t first_end = UINT64_MAX, last_beginning = 0;
    bool lasts() const {
        return first_end < last_beginning;
    }
};

// `one` lasts.
bool clash(const Stay &one, const Stay &other) {
    return other.first_end < one.last_beginning && one.first_end < other.last_beginning;
}

} // namespace

std::string contradiction_in(const std::vector<Access> &history) {
    std::map<uint32_t, Stay> stays;
    for (const Access &access : history) {
        Stay &stay = stays[access.stamp];
        stay.write = access.writes ? &access : stay.write;
        stay.first_end = std::min(stay.first_end, access.ended);
        stay.last_beginning = std::max(stay.last_beginning, access.began);
    }
    for (const auto &[stamp, stay] : stays) {
        if (!stay.write || stay.first_end < stay.write->began)
            return "stamp " + std::to_string(stamp) + " was read before it was written";
        for (const auto &[other_stamp, other] : stays)
            if (stay.lasts() && other_stamp != stamp && clash(stay, other))
                return "stamp " + std::to_string(stamp) + " was read after " +
                       std::to_string(other_stamp) + " had replaced it";
    }
    return "";
}
