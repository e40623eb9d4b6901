// Work that other threads submit during a pageable copy is ordered after the whole copy.
#include "fast_paths.h"
#include "fixtures.h"
#include "which_runtime.h"

#include <malloc.h>
#include <thread>
#include <unistd.h>

using namespace std::chrono_literals;

namespace {

constexpr size_t LARGE = 40 * MiB; // more than the ring holds
constexpr size_t SMALL = 256 * KiB;

struct Way {
    const char *name;
    size_t size;
    bool up, pitched;
};
constexpr Way WAYS[] = {{"upload", LARGE, true, false},
                        {"download", LARGE, false, false},
                        {"pitched upload", LARGE / 4, true, true},
                        {"pitched download", LARGE / 4, false, true},
                        {"small download", SMALL, false, false}};

// A copy on a thread of its own. It is held behind earlier work, so that it is still in progress
// when the constructor returns.
class HeldCopy {
  public:
    // The copy is made once before, so that it needs no set-up, which other calls could overtake.
    HeldCopy(Way way, cudaStream_t stream, bool blocking = false)
        : device(device_memory(2 * way.size)), host(way.size, 1) {
        MUST(copy(way, stream, blocking) || cudaStreamSynchronize(stream));
        std::fill(host.begin(), host.end(), 1);
        write_to(device, Bytes(2 * way.size, 2));
        route_.emplace(way.size == SMALL ? "medium.copies" : "ring.copies");
        gate_.emplace(stream, Gate::BRIEF_MS);
        const auto queued_work =
            reinterpret_cast<unsigned (*)()>(simulator_control("sim_queued_work"));
        std::atomic<bool> entering{false};
        thread_ = std::thread([&, way, stream, blocking] {
            MUST(cudaSetDevice(0));
            entering = true;
            result_ = copy(way, stream, blocking);
            returned = true;
        });
        while (!entering || (queued_work && queued_work() < 2 && !returned))
            std::this_thread::sleep_for(100us);
        if (!queued_work)
            std::this_thread::sleep_for(60ms);
    }

    int finish() {
        thread_.join();
        route_.reset();
        return result_;
    }

    char *const device;
    Bytes host;
    std::atomic<bool> returned{false};

  private:
    int copy(Way way, cudaStream_t stream, bool blocking) {
        constexpr size_t WIDTH = 2 * KiB;
        void *to = way.up ? static_cast<void *>(device) : host.data();
        const void *from = way.up ? static_cast<void *>(host.data()) : device;
        if (way.pitched)
            return cudaMemcpy2DAsync(to, WIDTH << way.up, from, WIDTH << !way.up, WIDTH,
                                     way.size / WIDTH, cudaMemcpyDefault, stream);
        return blocking ? cudaMemcpy(to, from, way.size, cudaMemcpyDefault)
                        : cudaMemcpyAsync(to, from, way.size, cudaMemcpyDefault, stream);
    }

    std::optional<ExpectRoute> route_;
    std::optional<Gate> gate_;
    std::thread thread_;
    int result_ = -1;
};

void for_each_way(const std::function<void(Way)> &body) {
    pay_for_staging();
    for (const Way &way : WAYS) {
        heading(way.name);
        body(way);
    }
}

// A host function that holds its stream until the copy has returned, or gives up.
void see_copy_return_first(HeldCopy &copy, cudaStream_t stream) {
    Gate later(stream);
    VALUE(copy.finish());
    VALUE(later.timed_out());
}

} // namespace

CASE(stream_destroyed_during_a_copy, STAGED) {
    for_each_way([](Way way) {
        cudaStream_t stream = new_stream();
        HeldCopy copy(way, stream);
        SEE(cudaStreamDestroy(stream));
        VALUE(copy.finish());
        VALUE(way.up ? read_back(copy.device, 1)[0] : copy.host.back());
    });
}

CASE(memory_freed_during_a_copy, STAGED) {
    for_each_way([](Way way) {
        HeldCopy copy(way, new_stream());
        SEE(cudaFree(copy.device));
        VALUE(copy.finish());
        VALUE(copy.host.back());
    });
}

CASE(capture_begun_during_a_copy, STAGED) {
    for_each_way([](Way way) {
        cudaStream_t other = new_stream();
        cudaGraph_t graph = nullptr;
        HeldCopy copy(way, nullptr, true);
        SEE(cudaStreamBeginCapture(other, cudaStreamCaptureModeGlobal));
        VALUE(copy.finish());
        SEE(cudaStreamEndCapture(other, &graph));
    });
}

CASE(work_queued_during_a_copy_comes_after_it, STAGED) {
    for_each_way([](Way way) {
        cudaStream_t stream = new_stream();
        HeldCopy copy(way, stream);
        SEE(DRIVER(cuMemsetD8Async)(reinterpret_cast<CUdeviceptr>(copy.device), 3, 2 * way.size,
                                    stream));
        VALUE(copy.finish());
        VALUE(copy.host == Bytes(way.size, way.up ? 1 : 2));
        VALUE(read_back(copy.device, 2 * way.size) == Bytes(2 * way.size, 3));
    });
}

CASE(a_copy_does_not_wait_for_later_work, STAGED) {
    for_each_way([](Way way) {
        cudaStream_t stream = new_stream();
        {
            HeldCopy queued(way, stream);
            see_copy_return_first(queued, stream);
        }
        HeldCopy blocking(way, nullptr, true);
        see_copy_return_first(blocking, stream);
    });
}

// The free holds the driver's lock while it waits for the host function.
CASE(a_copy_returns_while_a_free_waits_for_it, STAGED) {
    for_each_way([](Way way) {
        char *spare = device_memory(4 * MiB);
        HeldCopy copy(way, nullptr, true);
        Gate later(nullptr);
        std::thread freeing([&] { MUST(cudaFree(spare)); });
        VALUE(copy.finish());
        VALUE(later.timed_out());
        later.open();
        freeing.join();
    });
}

// The uploads go straight to the driver, as another runtime's would.
CASE(an_upload_waits_for_a_download_into_its_source, STAGED) {
    cudaStream_t stream = new_stream();
    cudaStream_t unordered = new_stream(cudaStreamNonBlocking);
    const std::pair<cudaStream_t, cudaStream_t> pairs[] = {
        {stream, stream}, {nullptr, unordered}, {unordered, nullptr}};
    char *target = device_memory(KiB);
    for_each_way([&](Way way) {
        for (size_t pair = 0; !way.up && pair < std::size(pairs); pair++) {
            HeldCopy copy(way, pairs[pair].first);
            SEE(DRIVER(cuMemcpyHtoDAsync)(reinterpret_cast<CUdeviceptr>(target),
                                          &copy.host[way.size - KiB], KiB, pairs[pair].second));
            VALUE(copy.finish());
            MUST(cudaDeviceSynchronize());
            VALUE(read_back(target, KiB) == Bytes(KiB, 2));
        }
    });
}

// At first our runtime has no graph, and the driver builds none while the download waits.
CASE(an_upload_does_not_wait_for_a_download_in_another_stream, PORTABLE) {
    cudaStream_t blocked = new_stream(cudaStreamNonBlocking);
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    char *device = device_memory(2 * LARGE);
    const Bytes source = pattern(LARGE, 1);
    Bytes downloaded(KiB);
    for (const bool first : {true, false}) {
        if (!first)
            pay_for_staging();
        Gate gate(blocked);
        std::thread downloader([&] {
            MUST(cudaMemcpyAsync(downloaded.data(), device + LARGE, KiB, cudaMemcpyDefault,
                                 blocked));
        });
        std::this_thread::sleep_for(100ms);
        for (int upload = 0; upload < 2; upload++)
            SEE(cudaMemcpyAsync(device, source.data(), LARGE, cudaMemcpyDefault, stream));
        VALUE(gate.timed_out());
        gate.open();
        downloader.join();
        MUST(cudaStreamSynchronize(stream));
        VALUE(read_back(device, LARGE) == source);
    }
}

CASE(later_work_finds_a_large_download_complete, STAGED) {
    static Bytes seen;
    pay_for_staging();
    cudaStream_t stream = new_stream();
    HeldCopy copy(WAYS[1], stream);
    MUST(cudaLaunchHostFunc(
        stream, [](void *host) { seen = {static_cast<Bytes *>(host)->back()}; }, &copy.host));
    VALUE(copy.finish());
    MUST(cudaStreamSynchronize(stream));
    VALUE(seen.at(0));
}

CASE(a_stream_is_idle_after_a_blocking_download, NEEDS_GPU | PER_THREAD | STAGED) {
    char *device = device_memory(4 * MiB);
    Bytes host(4 * MiB);
    int busy = 0;
    pay_for_staging();
    const ExpectRoute route("ring.copies", 200);
    for (int round = 0; round < 200; round++) {
        MUST(cudaMemcpy(host.data(), device, host.size(), cudaMemcpyDeviceToHost));
        busy += cudaStreamQuery(nullptr) != cudaSuccess;
    }
    VALUE(busy);
}

// Each block raises the top of the heap, where any small allocation that stays would hold it.
CASE(the_heap_shrinks_after_downloads, NEEDS_GPU | STAGED) {
    constexpr int BLOCKS = 24;
    char *device = device_memory(LARGE);
    void *blocks[BLOCKS] = {};
    MUST(!mallopt(M_MMAP_THRESHOLD, 32 * MiB));
    pay_for_staging();
    const ExpectRoute route("ring.copies", 2 * BLOCKS);
    for (size_t index = 0; index < BLOCKS; index++) {
        const size_t size = (index + 5) * MiB;
        blocks[index] = malloc(size);
        MUST(cudaMemcpy(blocks[index], device, size, cudaMemcpyDeviceToHost));
        MUST(cudaMemcpy2D(blocks[index], KiB, device, KiB + 64, KiB, size / KiB,
                          cudaMemcpyDeviceToHost));
    }
    const char *top = static_cast<char *>(sbrk(0));
    for (void *block : blocks)
        free(block);
    VALUE(top - static_cast<char *>(sbrk(0)) > static_cast<ptrdiff_t>(350 * MiB));
}
