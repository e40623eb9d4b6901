// Pageable copies that compete for the CPUs: with other threads, other processes, or plain work.
#include "contended.h"
#include "buffers.h"

#include "objects.h"

#include <atomic>
#include <csignal>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <thread>
#include <unistd.h>

namespace {

constexpr int COMPETITORS = 8;

Timing copy_in_threads(const Contender &runtime, cudaMemcpyKind kind, size_t size, int repeats) {
    static std::vector<CUstream> streams;
    while (streams.size() < COMPETITORS)
        streams.push_back(new_stream());
    const size_t total = size * COMPETITORS;
    const Buffers &b = buffers(total);
    const bool up = kind == cudaMemcpyHostToDevice;
    const size_t shift = Buffers::next_shift();
    const auto copy = FUNCTION(runtime, cudaMemcpyAsync);
    const auto finish = FUNCTION(runtime, cudaStreamSynchronize);
    b.clear_target(total);
    expect_staging(size, static_cast<size_t>(COMPETITORS) * repeats);
    Timing timing = time_threads(COMPETITORS, [&](int index) {
        const size_t at = index * size;
        for (int i = 0; i < repeats; i++)
            MUST(copy((up ? b.target : b.destination) + at, (up ? b.source : b.master) + shift + at,
                      size, kind, streams[index]) ||
                 finish(streams[index]));
    });
    up ? b.check_target(0, shift, total) : b.check_download(b.destination, shift, total);
    timing.seconds /= repeats;
    return timing;
}

// Tells the other processes to copy, on the same runtime as this one, until `size` is reset to 0.
struct Mailbox {
    std::atomic<size_t> size;
    std::atomic<int> copying;
    cudaMemcpyKind kind;
    bool on_ours;
    bool is_small; // they make pinned round trips instead, and count them
    std::atomic<unsigned> round_trips;
};
constexpr size_t LARGEST_AMONG_PROCESSES = 64 * MiB;

Mailbox &mailbox_in(int file) {
    void *memory = mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    require(memory != MAP_FAILED, "mmap");
    return *static_cast<Mailbox *>(memory);
}

Mailbox &start_neighbours(int count) {
    const int file = memfd_create("mailbox", 0);
    MUST(ftruncate(file, sizeof(Mailbox)));
    const std::string number = std::to_string(file);
    const char *arguments[] = {"benchmark", "--neighbour", number.c_str(), nullptr};
    for (int i = 0; i < count; i++)
        MUST(posix_spawn(nullptr, "/proc/self/exe", nullptr, nullptr,
                         const_cast<char **>(arguments), environ));
    return mailbox_in(file);
}

void await_copying(const Mailbox &mailbox, int count) {
    for (const double start = wall_seconds(); mailbox.copying != count; usleep(100))
        require(wall_seconds() - start < 60, "another process has stopped answering");
}

Timing beside_processes(const Contender &runtime, cudaMemcpyKind kind, size_t size, int repeats) {
    static Mailbox &mailbox = start_neighbours(COMPETITORS - 1);
    mailbox.kind = kind;
    mailbox.on_ours = runtime.is_ours();
    mailbox.size = size;
    await_copying(mailbox, COMPETITORS - 1);
    Timing timing = time_singly(runtime, kind, size, repeats);
    mailbox.size = 0;
    await_copying(mailbox, 0);
    return timing;
}

// Returns the other process's time for a round trip.
Timing round_trips_beside(const std::function<int(char *from, size_t size)> &download) {
    constexpr size_t SIZE = 256 * MiB;
    static Mailbox &mailbox = start_neighbours(1);
    const Buffers &b = buffers(SIZE);
    mailbox.is_small = true;
    mailbox.size = 4 * KiB;
    await_copying(mailbox, 1);
    const double start = wall_seconds();
    const unsigned before = mailbox.round_trips;
    for (; wall_seconds() - start < 0.15; copies_made++)
        MUST(download(b.master, SIZE));
    const double seconds = (wall_seconds() - start) / (mailbox.round_trips - before);
    mailbox.size = 0;
    await_copying(mailbox, 0);
    return {seconds, 0, {}};
}

Workload neighbours_round_trips() {
    const auto pageable = [](const Contender &runtime) {
        staging_is_expected = true;
        return round_trips_beside([&](char *from, size_t size) {
            return FUNCTION(runtime, cudaMemcpy)(buffers(size).destination, from, size,
                                                 cudaMemcpyDeviceToHost);
        });
    };
    const auto pinned = [] {
        char *host = pinned_copy_of_source(0);
        return round_trips_beside([&](char *from, size_t size) {
            return FUNCTION(driver(), cuMemcpyDtoH)(host, reinterpret_cast<CUdeviceptr>(from),
                                                    size);
        });
    };
    return {"another process's pinned round trip, beside downloads of 256 MiB", 0, 5, pageable,
            pinned};
}

} // namespace

Timing time_singly(const Contender &runtime, cudaMemcpyKind kind, size_t size, int repeats) {
    const Buffers &b = buffers(size);
    const bool up = kind == cudaMemcpyHostToDevice;
    const size_t shift = Buffers::next_shift();
    const auto copy = FUNCTION(runtime, cudaMemcpy);
    copies_made += repeats;
    Timing timing;
    for (int i = 0; i < repeats; i++) {
        const double start = wall_seconds();
        MUST(copy(up ? b.target : b.destination, (up ? b.source : b.master) + shift, size, kind));
        synchronize();
        timing.each.push_back(wall_seconds() - start);
        timing.seconds += timing.each.back() / repeats;
    }
    up ? b.check_target(0, shift, size) : b.check_download(b.destination, shift, size);
    return timing;
}

Timing beside_busy_threads(int count, const std::function<Timing()> &burst) {
    std::atomic<bool> done{false};
    cpu_set_t allowed;
    MUST(sched_getaffinity(0, sizeof allowed, &allowed));
    // Each is tied to a CPU, or the copying thread would have one to itself in some rounds only.
    std::vector<std::thread> threads;
    for (int cpu = 0; static_cast<int>(threads.size()) < count; cpu = (cpu + 1) % CPU_SETSIZE) {
        if (!CPU_ISSET(cpu, &allowed))
            continue;
        threads.emplace_back([&done, cpu] {
            cpu_set_t own = {};
            CPU_SET(cpu, &own);
            MUST(sched_setaffinity(0, sizeof own, &own));
            while (!done) {
            }
        });
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    Timing timing = burst();
    done = true;
    for (std::thread &thread : threads)
        thread.join();
    return timing;
}

void serve_as_neighbour(const Contender &vendor, const Contender &ours, int mailbox_file) {
    MUST(prctl(PR_SET_PDEATHSIG, SIGKILL));
    Mailbox &mailbox = mailbox_in(mailbox_file);
    std::vector<char> host(LARGEST_AMONG_PROCESSES, 1);
    char *device = device_memory(host.size());
    char *pinned = static_cast<char *>(pinned_memory(MiB));
    for (;; usleep(1000)) {
        const size_t size = mailbox.size;
        if (size == 0)
            continue;
        const auto copy = FUNCTION(mailbox.on_ours ? ours : vendor, cudaMemcpy);
        const bool up = mailbox.kind == cudaMemcpyHostToDevice;
        const auto once = [&]() -> int {
            if (mailbox.is_small)
                return copy(device, pinned, size, cudaMemcpyHostToDevice) ||
                       copy(pinned, device, size, cudaMemcpyDeviceToHost);
            return copy(up ? device : host.data(), up ? host.data() : device, size, mailbox.kind);
        };
        for (mailbox.copying++; mailbox.size != 0; synchronize(), mailbox.round_trips++)
            MUST(once());
        mailbox.copying--;
    }
}

Workloads contended_workloads() {
    Workloads all;
    for (const cudaMemcpyKind kind : DIRECTIONS)
        for (const size_t size : {64 * KiB, MiB, 4 * MiB, 64 * MiB})
            all.push_back({"8 threads, " + direction_of(kind) + ", " + amount(size),
                           size * COMPETITORS, 11, [=](const Contender &runtime) {
                               return copy_in_threads(runtime, kind, size,
                                                      size > 4 * MiB ? 1
                                                      : size < MiB
                                                          ? 100
                                                          : static_cast<int>(16 * MiB / size));
                           }});
    for (const bool processes : {false, true}) {
        for (const cudaMemcpyKind kind : DIRECTIONS) {
            for (const size_t size : {MiB, 4 * MiB, LARGEST_AMONG_PROCESSES}) {
                const int repeats = size <= 4 * MiB ? 100 : processes ? 15 : 10;
                all.push_back({(processes ? "8 processes, " : "every core busy, ") +
                                   direction_of(kind) + ", " + amount(size),
                               size, processes ? 5 : 11, [=](const Contender &runtime) {
                                   return processes ? beside_processes(runtime, kind, size, repeats)
                                                    : beside_busy_threads(allowed_cpus(), [&] {
                                                          return time_singly(runtime, kind, size,
                                                                             repeats);
                                                      });
                               }});
            }
        }
    }
    all.push_back(neighbours_round_trips());
    return all;
}
