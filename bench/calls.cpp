// The cost of single calls. The limit is the closest equivalent driver call.
#include "objects.h"
#include "workload.h"

namespace {

constexpr int ROUNDS = 301;
constexpr int QUERIES = 5000;
constexpr int QUEUED = 256; // few enough that the stream's queue never fills

template <typename Call> Timing time_queries(Call call) {
    return time_each(QUERIES, [&] { MUST(call()); });
}

// Times the queueing alone, then checks what the work left in the device's counter.
template <typename Call> Timing time_queued(unsigned expected, Call call) {
    objects().clear_counter();
    Timing timing = time_each(QUEUED, [&] { MUST(call()); });
    require(objects().read_counter() == expected, "queued work went missing");
    return timing;
}

Timing get_last_error(const Contender &runtime) {
    return time_queries(FUNCTION(runtime, cudaGetLastError));
}

template <typename Get> Timing get_device(Get get) {
    int device = -1;
    return time_queries([&] { return get(&device) || device != 0; });
}

Timing set_device(const Contender &runtime) {
    return time_queries([set = FUNCTION(runtime, cudaSetDevice)] { return set(0); });
}

// The limit for cudaSetDevice: it must at least check that its context is current and not reset.
Timing check_context_on_driver() {
    unsigned long long id = 0;
    return time_queries([&, get = FUNCTION(driver(), cuCtxGetId)] { return get(nullptr, &id); });
}

Timing all_three_in_threads(const Contender &runtime) {
    constexpr int REPEATS = 5000;
    const auto get_error = FUNCTION(runtime, cudaGetLastError);
    const auto get = FUNCTION(runtime, cudaGetDevice);
    const auto set = FUNCTION(runtime, cudaSetDevice);
    Timing timing = time_threads(8, [&](int) {
        int device = -1;
        for (int i = 0; i < REPEATS; i++)
            MUST(get_error() || get(&device) || set(device));
    });
    timing.seconds /= REPEATS;
    return timing;
}

// The calls that nvcc generates for <<<>>>.
Timing launch(const Contender &runtime) {
    Objects &o = objects();
    const auto push =
        runtime.function<int(dim3, dim3, size_t, CUstream)>("__cudaPushCallConfiguration");
    const auto pop =
        runtime.function<int(dim3 *, dim3 *, size_t *, void *)>("__cudaPopCallConfiguration");
    const auto start = runtime.function<int(CUkernel, dim3, dim3, void **, size_t, CUstream)>(
        "__cudaLaunchKernel");
    void *arguments[] = {&o.counter};
    CUkernel kernel = nullptr;
    MUST(FUNCTION(runtime, cudaGetKernel)(&kernel, runtime.kernel()));
    return time_queued(QUEUED, [&] {
        dim3 grid;
        dim3 block;
        size_t shared = 0;
        CUstream stream = nullptr;
        return push(1, 1, 0, o.stream) ||
               pop(&grid, &block, &shared, static_cast<void *>(&stream)) ||
               start(kernel, grid, block, arguments, shared, stream);
    });
}

Timing launch_by_stub(const Contender &runtime) {
    Objects &o = objects();
    void *arguments[] = {&o.counter};
    return time_queued(QUEUED, [&, start = FUNCTION(runtime, cudaLaunchKernel)] {
        return start(runtime.kernel(), 1, 1, arguments, 0, o.stream);
    });
}

Timing launch_on_driver() {
    Objects &o = objects();
    void *arguments[] = {&o.counter};
    return time_queued(QUEUED, [&, start = FUNCTION(driver(), cuLaunchKernel)] {
        return start(reinterpret_cast<CUfunction>(o.count), 1, 1, 1, 1, 1, 1, 0, o.stream,
                     arguments, nullptr);
    });
}

template <typename Record> Timing record_event(Record record) {
    const Objects &o = objects();
    return time_queued(0, [&] { return record(o.event, o.stream); });
}

Timing small_copy(const Contender &runtime) {
    const Objects &o = objects();
    return time_queued(++*o.pinned, [&, copy = FUNCTION(runtime, cudaMemcpyAsync)] {
        return copy(reinterpret_cast<void *>(o.counter), o.pinned, sizeof *o.pinned,
                    cudaMemcpyHostToDevice, o.stream);
    });
}

Timing small_download(const Contender &runtime) {
    const Objects &o = objects();
    *o.pinned = 1;
    Timing timing = time_queued(0, [&, copy = FUNCTION(runtime, cudaMemcpyAsync)] {
        return copy(o.pinned, reinterpret_cast<void *>(o.counter), sizeof *o.pinned,
                    cudaMemcpyDeviceToHost, o.stream);
    });
    require(*o.pinned == 0, "queued work went missing");
    return timing;
}

Timing small_copy_on_driver() {
    const Objects &o = objects();
    return time_queued(++*o.pinned, [&, copy = FUNCTION(driver(), cuMemcpyHtoDAsync)] {
        return copy(o.counter, o.pinned, sizeof *o.pinned, o.stream);
    });
}

} // namespace

Workloads call_workloads() {
    const auto driver_device = [] { return get_device(FUNCTION(driver(), cuCtxGetDevice)); };
    return {
        {"cudaGetLastError", 0, ROUNDS, get_last_error},
        {"cudaGetDevice", 0, ROUNDS,
         [](const Contender &runtime) { return get_device(FUNCTION(runtime, cudaGetDevice)); },
         driver_device},
        {"cudaSetDevice", 0, ROUNDS, set_device, check_context_on_driver},
        {"those three, from 8 threads", 0, 15, all_three_in_threads},
        {"launch, <<<>>>", 0, ROUNDS, launch, launch_on_driver},
        {"launch, cudaLaunchKernel", 0, ROUNDS, launch_by_stub, launch_on_driver},
        {"cudaEventRecord", 0, ROUNDS,
         [](const Contender &runtime) { return record_event(FUNCTION(runtime, cudaEventRecord)); },
         [] { return record_event(FUNCTION(driver(), cuEventRecord)); }},
        {"cudaMemcpyAsync, 4 pinned bytes up", 0, ROUNDS, small_copy, small_copy_on_driver},
        {"cudaMemcpyAsync, 4 pinned bytes down", 0, ROUNDS, small_download},
    };
}
