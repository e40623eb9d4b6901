// Objects and probes that many cases share.
#pragma once

#include "observe.h"

#include <atomic>
#include <cstdint>
#include <cstring>
#include <optional>
#include <vector>

constexpr size_t KiB = 1024;
constexpr size_t MiB = 1024 * KiB;

using Bytes = std::vector<unsigned char>;

// Differs at every offset, so a shifted or repeated piece is noticed.
Bytes pattern(size_t size, unsigned seed);
long long checksum(const void *data, size_t size);
// Reads any kind of memory through the driver, after all work has finished.
Bytes read_back(const void *memory, size_t size);
void write_to(void *memory, const Bytes &bytes);

char *device_memory(size_t size);
char *pinned_memory(size_t size);
char *managed_memory(size_t size);
char *pageable_memory(size_t size); // page-aligned
char *registered_memory(size_t size);
char *pool_memory(size_t size);
cudaStream_t new_stream(unsigned flags = cudaStreamDefault);
cudaEvent_t new_event(unsigned flags = cudaEventDefault);
CUcontext new_user_context(unsigned flags = 0); // made current

// The default one does.
bool pool_holds_memory();

// The simulated driver reads no image, so its variables start as zeros. Does nothing on a GPU.
void give_table_its_initial_values();

CUcontext current_context();
// 1 active, 0 inactive, or minus the driver's error, which is -3 before initialisation.
int primary_state();

// A recognisable value for an output that a call may leave untouched.
template <typename T = void *> T untouched() {
    return reinterpret_cast<T>(uintptr_t{0x5a5a});
}

void do_nothing(void *unused);

// Blocks a stream until it is opened, or until its timeout, `patience`, ends.
class Gate {
  public:
    static constexpr int BRIEF_MS = 200; // for a call that is known to wait
    static constexpr int AMPLE_MS = 5000;
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    static constexpr int BRIEF_IF_LEGACY_MS = AMPLE_MS;
#else
    static constexpr int BRIEF_IF_LEGACY_MS = BRIEF_MS;
#endif
    explicit Gate(cudaStream_t stream, int patience_ms = AMPLE_MS);
    Gate(const Gate &) = delete;
    Gate &operator=(const Gate &) = delete;
    ~Gate();
    void open();
    bool timed_out() const {
        return timed_out_;
    }

  private:
    static void hold(void *self);
    int patience_ms_;
    std::atomic<bool> open_{false}, timed_out_{false}, passed_{false};
};

// A kernel that faults in the default stream, a little later, so that a call can be waiting for it.
class ComingFault {
  public:
    ComingFault();

  private:
    std::optional<Gate> gate_;
};

// Prints whether the call waited for the stream. The patience only bounds how long that takes.
#define SEE_WAIT(stream, patience, ...)         \
    do {                                        \
        Gate gate(stream, Gate::patience##_MS); \
        SEE_AS(#__VA_ARGS__, __VA_ARGS__);      \
        see_value("waited", gate.timed_out());  \
        gate.open();                            \
        MUST(cudaDeviceSynchronize());          \
    } while (0)

// Prints a call's result and what became of its output, which is named `out`.
#define SEE_OUTPUT(...)                                                                    \
    do {                                                                                   \
        void *out = untouched();                                                           \
        SEE_AS(#__VA_ARGS__, __VA_ARGS__);                                                 \
        heading(out == untouched() ? "untouched" : (out == nullptr ? "null" : "written")); \
    } while (0)

// Numbers on one line, each after a space.
template <typename... Numbers> std::string listed(Numbers... numbers) {
    return ((" " + std::to_string(static_cast<long long>(numbers))) + ...);
}

cudaArray_t new_array(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0);
constexpr cudaChannelFormatDesc BYTE_1 = {8, 0, 0, 0, cudaChannelFormatKindUnsigned};
constexpr cudaChannelFormatDesc BYTE_4 = {8, 8, 8, 8, cudaChannelFormatKindUnsigned};
constexpr cudaChannelFormatDesc FLOAT_4 = {32, 32, 32, 32, cudaChannelFormatKindFloat};
constexpr cudaMemLocation ON_DEVICE = {cudaMemLocationTypeDevice, {}};
// Every format of 13.0 but NV12, which GPUs without a video engine refuse.
std::vector<cudaChannelFormatDesc> all_formats();
std::string described(const cudaChannelFormatDesc &format);

template <typename T, typename Field> size_t end_of(T &object, Field &last) {
    return reinterpret_cast<uintptr_t>(&last) + sizeof last - reinterpret_cast<uintptr_t>(&object);
}

// Zeroes a struct up to the end of its last field, or from there on. CUDA 12 has only padding
// there.
template <typename T, typename Field> void zero_through(T &object, Field &last) {
    memset(&object, 0, end_of(object, last));
}
template <typename T, typename Field> void zero_after(T &object, Field &last) {
    const size_t end = end_of(object, last);
    memset(reinterpret_cast<char *>(&object) + end, 0, sizeof object - end);
}
