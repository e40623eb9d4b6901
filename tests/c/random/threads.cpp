// Threads that share streams and buffers, through the runtime and the driver. Each operation writes
// one stamp all over a buffer, or reads all of it, so any mixture shows an operation in parts.
#include "fast_paths.h"
#include "history.h"
#include "kernels.h"

#include "world.h"

#include <algorithm>
#include <mutex>
#include <thread>

namespace {

constexpr size_t ROW = 4 * KiB;
constexpr size_t SIZES[] = {ROW,     32 * KiB, 200 * KiB,     256 * KiB, MiB + ROW,
                            3 * MiB, 4 * MiB,  4 * MiB + ROW, 9 * MiB,   25 * MiB};
constexpr size_t LARGEST = SIZES[std::size(SIZES) - 1];
constexpr size_t GAP = 64; // between the rows of a pitched copy

// All work on it goes to one stream, which therefore orders that work.
struct Shared {
    size_t size;
    int device;
    cudaStream_t stream;
    size_t pitch;
    char *memory;
    bool on_host; // pageable; the other side of each copy is then a thread's own device memory
    std::vector<Access> history;
};

std::vector<Shared> buffers;
std::mutex history_lock;
std::atomic<uint64_t> ticks{1};
std::atomic<uint32_t> stamps{0};

class Player {
  public:
    explicit Player(uint64_t seed) : chance_(seed) {}

    void step() {
        Shared &buffer = chance_.among(buffers);
        MUST(cudaSetDevice(buffer.device));
        if (buffer.size == LARGEST && !chance_.one_in(4))
            return disturb(buffer);
        chance_.one_in(2) ? write(buffer) : read(buffer);
    }

  private:
    enum Way {
        PLAIN,
        PITCHED,
        BOX,
        BY_DRIVER,
        BY_DEVICE,
        WAYS
    };

    // `up` writes the shared buffer. The rows of the thread's own buffer lie `pitch` apart.
    int submit(const Shared &buffer, Way way, bool up, char *own, size_t pitch) {
        const bool blocking = !buffer.stream && chance_.one_in(2);
        const cudaMemcpyKind kind = way == BY_DEVICE || chance_.one_in(3) ? cudaMemcpyDefault
                                    : up != buffer.on_host                ? cudaMemcpyHostToDevice
                                                                          : cudaMemcpyDeviceToHost;
        const size_t rows = buffer.size / ROW;
        const size_t slices = rows % 8 == 0 ? 8 : 1;
        const cudaPitchedPtr sides[] = {{own, pitch, ROW, rows / slices},
                                        {buffer.memory, buffer.pitch, ROW, rows / slices}};
        const cudaPitchedPtr to = sides[up];
        const cudaPitchedPtr from = sides[!up];
        const cudaMemcpy3DParms box = {
            nullptr, {}, from, nullptr, {}, to, {ROW, rows / slices, slices}, kind};
        if (way == BOX)
            return blocking ? cudaMemcpy3D(&box) : cudaMemcpy3DAsync(&box, buffer.stream);
        if (way == PITCHED || buffer.pitch != ROW)
            return blocking ? cudaMemcpy2D(to.ptr, to.pitch, from.ptr, from.pitch, ROW, rows, kind)
                            : cudaMemcpy2DAsync(to.ptr, to.pitch, from.ptr, from.pitch, ROW, rows,
                                                kind, buffer.stream);
        if (way == BY_DRIVER || (way == BY_DEVICE && chance_.one_in(2)))
            return DRIVER(cuMemcpyAsync)(reinterpret_cast<CUdeviceptr>(to.ptr),
                                         reinterpret_cast<CUdeviceptr>(from.ptr), buffer.size,
                                         buffer.stream);
        return blocking ? cudaMemcpy(to.ptr, from.ptr, buffer.size, kind)
                        : cudaMemcpyAsync(to.ptr, from.ptr, buffer.size, kind, buffer.stream);
    }

    Way choose_way(size_t &pitch) {
        const Way way = chance_.one_in(3) ? PLAIN : static_cast<Way>(chance_.below(WAYS));
        pitch = way == PITCHED || way == BOX ? ROW + GAP * chance_.below(2) : ROW;
        return way;
    }

    static bool uses_own_device_memory(const Shared &buffer, Way way) {
        return buffer.on_host || way == BY_DEVICE;
    }

    Access timed(Shared &buffer, Way way, bool up, size_t pitch) {
        const uint64_t began = ticks++;
        MUST(
            submit(buffer, way, up, uses_own_device_memory(buffer, way) ? device_ : host(), pitch));
        return {up, 0, began, ticks++};
    }

    void write(Shared &buffer) {
        size_t pitch = 0;
        const Way way = choose_way(pitch);
        const uint32_t stamp = ++stamps;
        std::fill_n(words_.begin(), buffer.size / ROW * pitch / sizeof stamp, stamp);
        if (uses_own_device_memory(buffer, way))
            MUST(cudaMemcpyAsync(device_, host(), buffer.size / ROW * pitch, cudaMemcpyDefault,
                                 buffer.stream));
        const Access access = timed(buffer, way, true, pitch);
        if (uses_own_device_memory(buffer, way))
            MUST(cudaStreamSynchronize(buffer.stream));
        note(buffer, access, stamp);
    }

    void read(Shared &buffer) {
        size_t pitch = 0;
        const Way way = choose_way(pitch);
        const Access access = timed(buffer, way, false, pitch);
        if (uses_own_device_memory(buffer, way))
            MUST(cudaMemcpyAsync(host(), device_, buffer.size / ROW * pitch, cudaMemcpyDefault,
                                 buffer.stream));
        const std::vector<uint32_t> first(ROW / sizeof words_[0], words_[0]);
        for (size_t row = 0; row < buffer.size / ROW; row++)
            if (memcmp(host() + row * pitch, first.data(), ROW) != 0)
                model_failed("a mixture of writes, in size, way and row" +
                             listed(buffer.size, way, row));
        note(buffer, access, words_[0]);
    }

    // Calls that take the driver's locks, or wait for other threads' copies.
    void disturb(const Shared &buffer) {
        const size_t choice = chance_.below(5);
        if (choice == 0)
            MUST(cudaFree(device_memory(2 * MiB)));
        if (choice == 1)
            MUST(cudaStreamDestroy(new_stream()));
        if (choice == 2)
            MUST(cudaLaunchKernel(empty_kernel, 1, 1, nullptr, 0, buffer.stream));
        if (choice == 3)
            MUST(cudaLaunchHostFunc(buffer.stream, do_nothing, nullptr));
        if (choice == 4) {
            cudaEvent_t event = new_event();
            MUST(cudaEventRecord(event, buffer.stream) || cudaEventSynchronize(event) ||
                 cudaEventDestroy(event));
        }
    }

    static void note(Shared &buffer, Access access, uint32_t stamp) {
        const std::lock_guard<std::mutex> locked(history_lock);
        access.stamp = stamp;
        buffer.history.push_back(access);
    }

    char *host() {
        return reinterpret_cast<char *>(words_.data());
    }

    Chance chance_;
    std::vector<uint32_t> words_ = std::vector<uint32_t>(LARGEST / ROW * (ROW + GAP) / 4);
    char *device_ = device_memory(LARGEST / ROW * (ROW + GAP));
};

// The buffers are shared out among the first two devices.
void make_buffers(int device, int devices) {
    MUST(cudaSetDevice(device));
    const cudaStream_t streams[] = {nullptr, new_stream(), new_stream(cudaStreamNonBlocking)};
    for (size_t index = device; index < std::size(SIZES); index += devices) {
        const size_t size = SIZES[index];
        for (int twin = 0; twin < (size == 4 * MiB || size == 3 * MiB ? 2 : 1); twin++) {
            const size_t pitch = twin ? ROW + GAP : ROW;
            char *memory = device_memory(size / ROW * pitch);
            MUST(cudaMemset(memory, 0, size / ROW * pitch));
            buffers.push_back({size,
                               device,
                               streams[buffers.size() % 3],
                               pitch,
                               memory,
                               false,
                               {{true, 0, 0, 0}}});
        }
        if (size < LARGEST)
            buffers.push_back({size,
                               device,
                               streams[index % 3],
                               ROW,
                               static_cast<char *>(memset(pageable_memory(size), 0, size)),
                               true,
                               {{true, 0, 0, 0}}});
    }
    MUST(cudaDeviceSynchronize());
}

} // namespace

CASE(threaded_calls, PORTABLE) {
    const uint64_t seed = std::stoull(required_variable("RANDOM_SEED"));
    const uint64_t steps = std::stoull(required_variable("RANDOM_STEPS"));
    std::vector<std::thread> threads(std::stoull(required_variable("RANDOM_THREADS")));
    int devices = 0;
    MUST(cudaGetDeviceCount(&devices));
    devices = std::min(devices, 2);
    for (int device = 0; device < devices; device++)
        make_buffers(device, devices);
    for (size_t index = 0; index < threads.size(); index++)
        threads[index] = std::thread([=] {
            Player player(spread_seed(seed, index));
            for (uint64_t step = 0; step < steps; step++)
                player.step();
        });
    for (std::thread &thread : threads)
        thread.join();
    size_t accesses = 0;
    for (const Shared &buffer : buffers) {
        if (const std::string found = contradiction_in(buffer.history); !found.empty())
            model_failed(found);
        accesses += buffer.history.size() - 1;
    }
    printf("operations %zu\n", accesses);
    for (const char *name : {"ring.copies", "medium.copies", "bypass.disabled", "bypass.crowded"})
        printf("%s %llu\n", name, read_counter(name));
}

CASE(histories, PORTABLE) {
    const Access first = {true, 1, 1, 2};
    const auto fits = [&](Access second, Access one, Access other) {
        return contradiction_in({first, second, one, other}).empty();
    };
    const Access during_reads = {true, 2, 3, 9};
    MUST(!fits(during_reads, {false, 1, 4, 5}, {false, 2, 6, 7}));
    MUST(fits(during_reads, {false, 2, 4, 5}, {false, 1, 6, 7}));
    MUST(fits({true, 2, 3, 4}, {false, 1, 5, 6}, {false, 1, 7, 8}));
    MUST(fits({true, 2, 7, 8}, {false, 1, 3, 4}, {false, 2, 5, 6}));
}
