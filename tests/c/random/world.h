// The objects that random calls work on, and a model of what every buffer should hold.
#pragma once

#include "fixtures.h"

#include <array>
#include <random>

class Chance {
  public:
    explicit Chance(uint64_t seed) : engine_(seed) {}
    size_t below(size_t bound) {
        return engine_() % bound;
    }
    bool one_in(size_t times) {
        return below(times) == 0;
    }
    template <typename Items> auto &among(Items &items) {
        return items[below(std::size(items))];
    }

  private:
    std::minstd_rand engine_;
};

// Neighbouring seeds would start alike.
inline uint64_t spread_seed(uint64_t seed, uint64_t number) {
    return ((seed << 32 | number) + 1) * 0x9e3779b97f4a7c15ULL >> 20;
}

enum Place {
    DEVICE,
    POOLED,
    MANAGED,
    PINNED,
    REGISTERED,
    PAGEABLE
};

constexpr size_t BUFFER_SIZE = 17 * MiB;

struct Buffer {
    const char *name;
    Place place;
    char *memory = nullptr;
    Bytes model = {};
    bool on_host() const {
        return place >= PINNED;
    }
};

struct World {
    std::array<Buffer, 9> buffers = {{{"pinned", PINNED},
                                      {"device", DEVICE},
                                      {"device2", DEVICE},
                                      {"device3", DEVICE},
                                      {"pool", POOLED},
                                      {"managed", MANAGED},
                                      {"registered", REGISTERED},
                                      {"pageable", PAGEABLE},
                                      {"pageable2", PAGEABLE}}};
    // The first two are the default streams. One that has been destroyed is null again.
    std::array<cudaStream_t, 5> streams = {};
    std::array<cudaEvent_t, 4> events = {};
    std::array<void *, 4> blocks = {};
    CUcontext own_context = nullptr;
    int devices = 0;
    bool simulated = false;
    // While it is set, every asynchronous call goes to this stream, and takes effect later.
    cudaStream_t capturing = nullptr;
    std::vector<std::function<void()>> captured;

    // Makes everything anew, as after a reset.
    void build();
    // Waits for all work, through the driver.
    void settle();
    // Work in one stream overlaps freely, but two streams would race.
    cudaStream_t enter(size_t stream);
    // Updates the model now, or when the graph being captured has run.
    void expect(const std::function<void()> &effect);
    // Ends the run if the bytes, or those next to them, are not the model's.
    void verify(const Buffer &buffer, size_t start, size_t size);

  private:
    size_t busy_stream_ = 0;
    std::vector<CUcontext> primaries_;
};

// Prints a call's result, and ends the run if it should have succeeded or the last error is
// another.
int call(const std::string &text, bool must_succeed, int result);
[[noreturn]] void model_failed(const std::string &what);
std::string required_variable(const char *name);
