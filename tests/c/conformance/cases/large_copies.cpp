// Large pageable copies, which our runtime stages itself: nothing printed here may show that.
#include "fast_paths.h"
#include "fixtures.h"
#include "kernels.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

namespace {

constexpr size_t SIZE = 8 * MiB;
const auto UP = cudaMemcpyHostToDevice;
const auto DOWN = cudaMemcpyDeviceToHost;

// Copies up and down again, each by the given route, and prints whether the bytes survived.
void see_round_trip(const char *route, char *device, size_t size, cudaStream_t stream = nullptr) {
    static std::atomic<unsigned> seed{0};
    const Bytes source = pattern(size, ++seed);
    Bytes returned(size);
    if (stages_by_default() && route == std::string("ring.copies"))
        pay_for_staging(device, size, stream);
    SEE_ROUTE(route, cudaMemcpyAsync(device, source.data(), size, UP, stream));
    SEE_ROUTE(route, cudaMemcpyAsync(returned.data(), device, size, DOWN, stream));
    VALUE(returned == source);
}

bool survives_round_trips(char *device, size_t size, unsigned seed, int trips) {
    const Bytes source = pattern(size, seed);
    Bytes returned(size);
    for (int trip = 0; trip < trips; trip++) {
        MUST(cudaMemcpyAsync(device, (trip ? returned : source).data(), size, UP,
                             cudaStreamPerThread));
        MUST(cudaMemcpyAsync(returned.data(), device, size, DOWN, cudaStreamPerThread));
    }
    return returned == source;
}

} // namespace

CASE(large_copy_bytes, PER_THREAD | STAGED) {
    pay_for_staging();
    constexpr size_t MARGIN = 128;
    for (const size_t size : {4 * MiB, 4 * MiB + 1, 7 * MiB - 63, 37 * MiB + 4099}) {
        const size_t offset = size % 61;
        const size_t total = size + MARGIN;
        const Bytes source = pattern(total, 1);
        char *device = device_memory(total);
        Bytes expected(total, 0xee);
        write_to(device, expected);
        memcpy(&expected[offset], &source[3], size);
        VALUE(size);
        SEE_ROUTE("ring.copies", cudaMemcpy(device + offset, &source[3], size, UP));
        VALUE(read_back(device, total) == expected);

        Bytes returned(total, 0xee);
        SEE_ROUTE("ring.copies",
                  cudaMemcpy(&returned[offset], device + offset, size, cudaMemcpyDefault));
        VALUE(returned == expected);
        SEE_ROUTE("ring.copies",
                  cudaMemcpyAsync(device, source.data(), total, cudaMemcpyDefault, nullptr));
        VALUE(read_back(device, total) == source);
    }
    see_round_trip("ring.copies", pool_memory(SIZE), SIZE, cudaStreamPerThread);
}

CASE(large_copy_from_a_cold_file, STAGED) {
    pay_for_staging();
    const Bytes bytes = pattern(SIZE, 1);
    const int file = open(".", O_TMPFILE | O_RDWR, S_IRUSR | S_IWUSR);
    MUST(file < 0 || write(file, bytes.data(), SIZE) != SIZE || fsync(file));
    MUST(posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED));
    const void *mapped = mmap(nullptr, SIZE, PROT_READ, MAP_PRIVATE, file, 0);
    char *device = device_memory(SIZE);
    SEE_ROUTE("ring.copies", cudaMemcpy(device, mapped, SIZE, UP));
    VALUE(read_back(device, SIZE) == bytes);
}

CASE(large_copy_order, PER_THREAD | STAGED) {
    pay_for_staging();
    static char *const host = pageable_memory(SIZE);
    char *device = device_memory(SIZE);
    char *snapshot = device_memory(SIZE);
    cudaStream_t stream = new_stream();

    heading("earlier work sees the old bytes, and the source is free on return");
    write_to(device, pattern(SIZE, 1));
    memcpy(host, pattern(SIZE, 2).data(), SIZE);
    {
        const Gate gate(stream, Gate::BRIEF_MS);
        MUST(cudaMemcpyAsync(snapshot, device, SIZE, cudaMemcpyDeviceToDevice, stream));
        SEE_ROUTE("ring.copies", cudaMemcpyAsync(device, host, SIZE, UP, stream));
        memset(host, 0, SIZE);
        VALUE(gate.timed_out());
    }
    VALUE(read_back(snapshot, SIZE) == pattern(SIZE, 1));
    VALUE(read_back(device, SIZE) == pattern(SIZE, 2));

    heading("a blocking upload reads its source after earlier work");
    {
        const Gate gate(nullptr, Gate::BRIEF_MS);
        MUST(cudaLaunchHostFunc(nullptr, [](void *) { memset(host, 3, SIZE); }, nullptr));
        SEE_ROUTE("ring.copies", cudaMemcpy(device, host, SIZE, UP));
    }
    VALUE(read_back(device, SIZE) == Bytes(SIZE, 3));

    heading("a download sees earlier work");
    {
        const Gate gate(stream, Gate::BRIEF_MS);
        MUST(cudaMemsetAsync(device, 4, SIZE, stream));
        SEE_ROUTE("ring.copies", cudaMemcpyAsync(host, device, SIZE, DOWN, stream));
        VALUE(Bytes(host, host + SIZE) == Bytes(SIZE, 4));
    }
}

// The driver races earlier work for the first 2 MiB.
CASE(an_asynchronous_upload_over_2_mib_waits_for_earlier_work, STAGED) {
    static Bytes source;
    pay_for_staging();
    cudaStream_t stream = new_stream();
    for (const size_t size : {2 * MiB + 1, 3 * MiB, SIZE}) {
        char *device = device_memory(size);
        source.assign(size, 1);
        const Gate gate(stream, Gate::BRIEF_MS);
        MUST(cudaLaunchHostFunc(
            stream, [](void *) { memset(source.data(), 2, source.size()); }, nullptr));
        SEE_ROUTE(size == SIZE ? "ring.copies" : "medium.copies",
                  cudaMemcpyAsync(device, source.data(), size, UP, stream));
        VALUE(gate.timed_out());
        VALUE(read_back(device + 2 * MiB, size - 2 * MiB) == Bytes(size - 2 * MiB, 2));
    }
}

CASE(large_copy_beside_blocked_streams, STAGED) {
    char *device = device_memory(SIZE);
    cudaStream_t blocked = new_stream(cudaStreamNonBlocking);
    cudaStream_t free_stream = new_stream(cudaStreamNonBlocking);
    const Gate gate(blocked);
    heading("the first large copy does not wait for other streams");
    see_round_trip("ring.copies", device, SIZE, free_stream);

    VALUE(gate.timed_out());
}

// Each of those streams has a second kernel queued, which blocks a hardware queue of kernels.
CASE(large_copies_beside_many_busy_streams, NEEDS_GPU | STAGED) {
    constexpr size_t WIDTH = KiB;
    char *device = device_memory(4 * SIZE);
    char *host = pageable_memory(2 * SIZE);
    volatile int *flag = reinterpret_cast<int *>(pinned_memory(sizeof(int)));
    void *arguments[] = {&flag};
    std::vector<cudaStream_t> streams(33);
    for (cudaStream_t &stream : streams)
        stream = new_stream(cudaStreamNonBlocking);
    pay_for_staging();
    const auto see_beside_them = [&](const std::function<int()> &copy) {
        std::atomic<bool> returned{false};
        *flag = 0;
        for (int round = 0; round < 2; round++)
            for (size_t other = 1; other < streams.size(); other++)
                MUST(cudaLaunchKernel(spin_kernel, 1, 1, arguments, 0, streams[other]));
        std::thread watchdog([&] {
            for (int waited_ms = 0; !returned && waited_ms < 500; waited_ms++)
                usleep(1000);
            *flag = 1;
        });
        SEE_ROUTE("ring.copies", copy() || cudaStreamSynchronize(streams[0]));
        see_value("waited", *flag);
        returned = true;
        watchdog.join();
        MUST(cudaDeviceSynchronize());
    };
    for (const size_t size : {SIZE, SIZE + 100 * KiB}) {
        VALUE(size);
        see_beside_them([&] { return cudaMemcpyAsync(device, host, size, UP, streams[0]); });
        see_beside_them([&] { return cudaMemcpyAsync(host, device, size, DOWN, streams[0]); });
    }
    heading("rectangles");
    see_beside_them([&] {
        return cudaMemcpy2DAsync(device, 2 * WIDTH, host, WIDTH, WIDTH, SIZE / WIDTH, UP,
                                 streams[0]);
    });
    see_beside_them([&] {
        return cudaMemcpy2DAsync(host, WIDTH, device, 2 * WIDTH, WIDTH, SIZE / WIDTH, DOWN,
                                 streams[0]);
    });
}

CASE(large_copy_ranges, STAGED) {
    pay_for_staging();
    char *device = device_memory(SIZE);
    char *neighbour = device_memory(SIZE);
    Bytes host(2 * SIZE, 1);
    write_to(device, Bytes(SIZE, 2));
    write_to(neighbour, Bytes(SIZE, 2));
    heading("no byte moves when the range is bad");
    SEE_ROUTE("bypass.device_range", cudaMemcpy(device, host.data(), SIZE + 1, UP));
    SEE_ROUTE("bypass.device_range", cudaMemcpy(host.data(), device + 1, SIZE, DOWN));
    SEE_ROUTE("bypass.device_range",
              cudaMemcpy(std::min(device, neighbour), host.data(), 2 * SIZE, UP));
    SEE_ROUTE("bypass.device_range", cudaMemcpy(host.data(), &host[SIZE], SIZE, UP));
    SEE_ROUTE("bypass.host_range", cudaMemcpy(device, nullptr, SIZE, UP));
    VALUE(read_back(device, SIZE) == Bytes(SIZE, 2));
    VALUE(host == Bytes(2 * SIZE, 1));

    heading("memory that is not plainly pageable");
    see_round_trip("bypass.device_range", managed_memory(SIZE), SIZE);
    see_round_trip("bypass.device_range", pinned_memory(SIZE), SIZE);
    SEE_ROUTE("bypass.host_range", cudaMemcpy(device, pinned_memory(SIZE), SIZE, UP));
    SEE_ROUTE("bypass.host_range", cudaMemcpy(managed_memory(SIZE), device, SIZE, DOWN));
    SEE_ROUTE("bypass.host_range", cudaMemcpy(device, neighbour, SIZE, UP));
    char *pages = pageable_memory(SIZE);
    for (const size_t registered : {size_t{0}, SIZE / 2, SIZE - MiB}) {
        const char *route = registered == SIZE / 2 ? "ring.copies" : "bypass.host_range";
        VALUE(registered);
        MUST(cudaHostRegister(pages + registered, MiB, 0));
        SEE_ROUTE(route, cudaMemcpy(device, pages, SIZE, UP));
        SEE_ROUTE(route, cudaMemcpy(pages, device, SIZE, DOWN));
        MUST(cudaHostUnregister(pages + registered));
    }
}

CASE(large_copy_into_reserved_addresses, STAGED) {
    MUST(cudaFree(nullptr));
    CUmemAllocationProp recipe = {};
    recipe.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    recipe.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
    CUdeviceptr base = 0;
    MUST(DRIVER(cuMemAddressReserve)(&base, 6 * SIZE, 0, 0, 0));
    // Blocks 0 and 1 adjoin, 2 is a hole, 3 is usable, 4 grants no access and 5 is read-only.
    for (const size_t block : {0, 1, 3, 4, 5}) {
        CUmemGenericAllocationHandle handle = 0;
        const CUmemAccessDesc access = {recipe.location, block == 5
                                                             ? CU_MEM_ACCESS_FLAGS_PROT_READ
                                                             : CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
        MUST(DRIVER(cuMemCreate)(&handle, SIZE, &recipe, 0));
        MUST(DRIVER(cuMemMap)(base + block * SIZE, SIZE, 0, handle, 0));
        if (block != 4)
            MUST(DRIVER(cuMemSetAccess)(base + block * SIZE, SIZE, &access, 1));
    }
    char *device = reinterpret_cast<char *>(base);
    see_round_trip("ring.copies", device + 5, 2 * SIZE - 5);
    const Bytes before = read_back(device, 2 * SIZE);
    Bytes host(3 * SIZE, 1);
    SEE_ROUTE("bypass.device_range", cudaMemcpy(device, host.data(), 2 * SIZE + 1, UP));
    SEE_ROUTE("bypass.device_range", cudaMemcpy(device + SIZE, host.data(), 3 * SIZE, UP));
    SEE_ROUTE("bypass.device_range", cudaMemcpy(host.data(), device + SIZE, 3 * SIZE, DOWN));
    SEE_ROUTE("bypass.device_range", cudaMemcpy(host.data(), device + 3 * SIZE, 2 * SIZE, DOWN));
    SEE_ROUTE("bypass.device_range", cudaMemcpy(device + 5 * SIZE, host.data(), SIZE, UP));
    VALUE(read_back(device, 2 * SIZE) == before);
    VALUE(host == Bytes(3 * SIZE, 1));
}

CASE(large_copy_and_capture, STAGED) {
    char *device = device_memory(SIZE);
    cudaStream_t capturing = new_stream(cudaStreamNonBlocking);
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    cudaGraph_t graph = nullptr;
    Bytes host = pattern(SIZE, 1);

    heading("the first large copy, during another thread's global capture");
    MUST(cudaStreamBeginCapture(capturing, cudaStreamCaptureModeGlobal));
    in_thread([&] {
        see_round_trip("ring.copies", device, SIZE, stream);
        SEE_ROUTE("ring.copies", cudaMemcpy(device, host.data(), SIZE, UP));
        cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
        MUST(cudaThreadExchangeStreamCaptureMode(&mode));
        VALUE(mode);
    });
    heading("and during this thread's");
    see_round_trip("ring.copies", device, SIZE, stream);
    SEE_ROUTE("ring.copies", cudaMemcpy(host.data(), device, SIZE, DOWN));
    heading("a captured copy reads its source at each launch");
    SEE_ROUTE("bypass.capturing", cudaMemcpyAsync(device, host.data(), SIZE, UP, capturing));
    SEE(cudaStreamEndCapture(capturing, &graph));
    memset(host.data(), 5, SIZE);
    cudaGraphExec_t exec = nullptr;
    SEE(cudaGraphInstantiate(&exec, graph, 0));
    SEE(cudaGraphLaunch(exec, stream));
    VALUE(read_back(device, SIZE) == host);

    heading("the legacy stream, while a blocking stream captures");
    cudaStream_t blocking = new_stream();
    MUST(cudaStreamBeginCapture(blocking, cudaStreamCaptureModeRelaxed));
    SEE_ROUTE("bypass.capturing", cudaMemcpy(device, host.data(), SIZE, UP));
    SEE(cudaStreamEndCapture(blocking, &graph));
}

CASE(large_copy_across_contexts, STAGED) {
    heading("the context of the first large copy is destroyed");
    CUcontext first = new_user_context();
    see_round_trip("ring.copies", device_memory(SIZE), SIZE);
    MUST(DRIVER(cuCtxDestroy)(first));
    see_round_trip("ring.copies", device_memory(SIZE), SIZE);
    heading("or reset");
    MUST(cudaDeviceReset());
    see_round_trip("ring.copies", device_memory(SIZE), SIZE);

    heading("the stream belongs to a context that is not current");
    CUcontext primary = current_context();
    new_user_context(CU_CTX_SCHED_BLOCKING_SYNC);
    cudaStream_t stream = new_stream();
    char *device = device_memory(SIZE);
    MUST(DRIVER(cuCtxPopCurrent)(nullptr));
    see_round_trip("ring.copies", device, SIZE, stream);
    VALUE(current_context() == primary);
    heading("the memory does");
    see_round_trip("bypass.device_range", device, SIZE);

    heading("a forked child");
    in_child([&] { SEE(cudaMemcpy(device, Bytes(SIZE).data(), SIZE, UP)); });
    see_round_trip("ring.copies", device, SIZE, stream);
}

// In the legacy stream, the driver's copy also waits for the legacy stream of the memory's context.
CASE(copies_beside_another_contexts_work, PER_THREAD | STAGED) {
    constexpr size_t LARGE = 32 * MiB;
    Bytes host(LARGE);
    pay_for_staging();
    char *own = device_memory(LARGE);
    cudaStream_t own_stream = new_stream();
    CUcontext primary = current_context();
    CUcontext other = new_user_context();
    char *foreign = device_memory(LARGE);
    char *pooled = pool_memory(LARGE);
    MUST(cudaDeviceSynchronize());
    const auto see_copy = [&](const char *route, char *device, CUcontext current,
                              std::optional<cudaStream_t> stream, int patience_ms) {
        for (const bool up : {true, false}) {
            void *to = up ? static_cast<void *>(device) : host.data();
            const void *from = up ? static_cast<void *>(host.data()) : device;
            MUST(DRIVER(cuCtxSetCurrent)(other));
            const Gate gate(cudaStreamLegacy, patience_ms);
            MUST(DRIVER(cuCtxSetCurrent)(current));
            SEE_ROUTE(route, stream ? cudaMemcpyAsync(to, from, LARGE, cudaMemcpyDefault, *stream)
                                    : cudaMemcpy(to, from, LARGE, cudaMemcpyDefault));
            VALUE(gate.timed_out());
        }
    };
    heading("its memory: blocking, in stream 0, in a stream of our own");
    see_copy("bypass.device_range", foreign, primary, {}, Gate::BRIEF_IF_LEGACY_MS);
    see_copy("bypass.device_range", foreign, primary, nullptr, Gate::BRIEF_IF_LEGACY_MS);
    see_copy("bypass.device_range", foreign, primary, own_stream, Gate::AMPLE_MS);
    heading("memory that it took from a pool");
    see_copy("ring.copies", pooled, primary, {}, Gate::AMPLE_MS);
    see_copy("ring.copies", pooled, primary, nullptr, Gate::AMPLE_MS);
    heading("our memory and stream, while it is current");
    see_copy("ring.copies", own, other, own_stream, Gate::AMPLE_MS);
}

// Garbage collectors and checkpointers protect pages and repair them from a handler.
CASE(large_copy_of_protected_pages, STAGED) {
    pay_for_staging();
    static char *const host = pageable_memory(SIZE);
    char *device = device_memory(SIZE);
    MUST(signal(SIGSEGV, [](int) { mprotect(host, SIZE, PROT_READ | PROT_WRITE); }) == SIG_ERR);
    memcpy(host, pattern(SIZE, 1).data(), SIZE);
    MUST(mprotect(host + MiB, SIZE - MiB, PROT_NONE));
    SEE_ROUTE("bypass.host_range", cudaMemcpy(device, host, SIZE, UP));
    memset(host, 0, SIZE);
    MUST(mprotect(host + MiB, SIZE - MiB, PROT_READ));
    SEE_ROUTE("bypass.host_range", cudaMemcpy(host, device, SIZE, DOWN));
    VALUE(Bytes(host, host + SIZE) == pattern(SIZE, 1));
    heading("pages that allow the copy");
    MUST(mprotect(host + MiB, MiB, PROT_READ));
    SEE_ROUTE("ring.copies", cudaMemcpy(device, host, SIZE, UP));
}

CASE(large_copy_side_effects, NEEDS_GPU | STAGED) {
    pay_for_staging();
    Bytes host = pattern(SIZE, 1);
    SEE_ROUTE("ring.copies", cudaMemcpyToSymbol(large_symbol, host.data(), SIZE, 0, UP));
    host.assign(SIZE, 0);
    SEE_ROUTE("ring.copies", cudaMemcpyFromSymbol(host.data(), large_symbol, SIZE, 0, DOWN));
    VALUE(host == pattern(SIZE, 1));

    heading("a pool gives memory back at a synchronisation, which a copy is not");
    char *device = device_memory(SIZE);
    MUST(cudaFreeAsync(pool_memory(SIZE), nullptr));
    see_round_trip("ring.copies", device, SIZE);
    VALUE(pool_holds_memory());
    SEE_ROUTE("ring.copies", cudaMemcpy(device, host.data(), SIZE, UP));
    VALUE(pool_holds_memory());
    SEE_ROUTE("ring.copies", cudaMemcpy(host.data(), device, SIZE, DOWN));
    VALUE(pool_holds_memory());

    MUST(cudaStreamSynchronize(nullptr));
    VALUE(pool_holds_memory());

    heading("the first large copy after a reset, beside a kernel that waits for it");
    MUST(cudaDeviceReset());
    device = device_memory(SIZE);
    volatile int *flag = reinterpret_cast<int *>(pinned_memory(sizeof(int)));
    void *arguments[] = {&flag};
    *flag = 0;
    MUST(cudaLaunchKernel(spin_kernel, 1, 1, arguments, 0, new_stream(cudaStreamNonBlocking)));
    see_round_trip("ring.copies", device, SIZE);
    *flag = 1;

    heading("from a callback");
    static char *target = device;
    MUST(cudaLaunchHostFunc(
        new_stream(cudaStreamNonBlocking),
        [](void *bytes) { SEE(cudaMemcpy(target, bytes, SIZE, UP)); }, host.data()));
    MUST(cudaDeviceSynchronize());

    heading("an earlier kernel faults");
    const ComingFault fault;
    host.assign(SIZE, 6);
    SEE_ROUTE("bypass.unavailable", cudaMemcpy(host.data(), device, SIZE, DOWN));
    VALUE(host == Bytes(SIZE, 6));
    SEE(cudaMemcpy(device, host.data(), SIZE, UP));
}

CASE(blocking_copies_print_for_kernels, PER_THREAD | NEEDS_GPU | STAGED) {
    pay_for_staging();
    char *device = device_memory(SIZE);
    char *host = pageable_memory(SIZE);
    // A pass without printing sets everything up, which is slow enough to hide a late print.
    for (const bool print : {false, true}) {
        const auto say = [&] {
            MUST(cudaLaunchKernel(print ? say_kernel : empty_kernel, 1, 1, nullptr, 0, nullptr));
        };
        say();
        SEE_ROUTE("ring.copies", cudaMemcpy(device, host, 4 * MiB, UP));
        say();
        SEE_ROUTE("ring.copies", cudaMemcpy(host, device, 4 * MiB, DOWN));
        say();
        SEE(cudaMemcpy(host, device, 4, DOWN));
    }
}

CASE(large_copies_from_many_threads, STAGED) {
    constexpr unsigned THREADS = 20; // more than there are slots
    std::atomic<unsigned> intact{0};
    std::vector<std::thread> threads;
    threads.reserve(THREADS);
    see_round_trip("ring.copies", device_memory(SIZE), SIZE);
    for (unsigned seed = 0; seed < THREADS; seed++)
        threads.emplace_back([&, seed] {
            intact += survives_round_trips(device_memory(5 * MiB), 5 * MiB - seed, seed, 3);
        });
    for (std::thread &thread : threads)
        thread.join();
    VALUE(intact == THREADS);
}

CASE(large_copies_while_their_pinning_dies, NEEDS_GPU | STAGED) {
    for (unsigned round = 0; round < 3; round++) {
        CUcontext doomed = new_user_context();
        see_round_trip("ring.copies", device_memory(SIZE), SIZE);
        CUcontext survivor = new_user_context();
        char *device = device_memory(4 * SIZE);
        std::atomic<bool> destroyed{false};
        std::thread destroyer([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            MUST(DRIVER(cuCtxDestroy)(doomed));
            destroyed = true;
        });
        bool intact = true;
        while (!destroyed)
            intact &= survives_round_trips(device, 4 * SIZE, round, 20);
        destroyer.join();
        VALUE(intact);
        MUST(DRIVER(cuCtxDestroy)(survivor));
    }
}

// The launch returns only when the workers have fed all of the copy.
CASE(large_copy_with_blocking_launches, STAGED) {
    MUST(setenv("CUDA_LAUNCH_BLOCKING", "1", 1) || setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 1));
    pay_for_staging();
    see_round_trip("ring.copies", device_memory(5 * SIZE), 5 * SIZE);
}

CASE(large_rectangle_at_a_reused_address, NEEDS_GPU | STAGED) {
    constexpr size_t WIDTH = 2 * KiB;
    pay_for_staging();
    for (unsigned round = 0; round < 3; round++) {
        const Bytes sent = pattern(SIZE, round);
        Bytes returned(SIZE);
        char *device = device_memory(2 * SIZE);
        const ExpectRoute route("ring.copies", 2);
        MUST(cudaMemcpy2D(device, 2 * WIDTH, sent.data(), WIDTH, WIDTH, SIZE / WIDTH, UP));
        VALUE(read_back(device + 2 * SIZE - 2 * WIDTH, WIDTH) ==
              Bytes(sent.end() - WIDTH, sent.end()));
        MUST(cudaMemcpy2D(returned.data(), WIDTH, device, 2 * WIDTH, WIDTH, SIZE / WIDTH, DOWN));
        VALUE(returned == sent);
        MUST(cudaFree(device));
    }
}

CASE(large_copy_keeps_no_freed_memory, NEEDS_GPU | STAGED) {
    pay_for_staging();
    for (int round = 0; round < 2; round++) {
        char *device = round ? pool_memory(SIZE) : device_memory(SIZE);
        see_round_trip("ring.copies", device, SIZE);
        MUST(round ? cudaFreeAsync(device, nullptr) : cudaFree(device));
        MUST(cudaDeviceSynchronize());
    }
    VALUE(pool_holds_memory());
}
