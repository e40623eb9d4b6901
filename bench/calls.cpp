// The cost of single calls, with the driver's nearest call as the limit.
#include "workload.h"

namespace {

constexpr int ROUNDS = 101;
constexpr int QUERIES = 20000;
constexpr int QUEUED = 256; // few enough that the stream's queue never fills

struct Objects {
    CUstream stream = nullptr;
    CUevent event = nullptr;
    CUkernel kernel = nullptr;
    CUdeviceptr counter = 0;
    unsigned *pinned = nullptr;

    Objects() {
        CUlibrary library = nullptr;
        MUST(FUNCTION(driver(), cuStreamCreate)(&stream, CU_STREAM_NON_BLOCKING));
        MUST(FUNCTION(driver(), cuEventCreate)(&event, CU_EVENT_DISABLE_TIMING));
        MUST(FUNCTION(driver(), cuMemAlloc)(&counter, sizeof(unsigned)));
        MUST(FUNCTION(driver(), cuMemHostAlloc)(reinterpret_cast<void **>(&pinned), sizeof *pinned,
                                                0));
        MUST(FUNCTION(driver(), cuLibraryLoadData)(&library, kernel_fatbin().data(), nullptr,
                                                   nullptr, 0, nullptr, nullptr, 0));
        MUST(FUNCTION(driver(), cuLibraryGetKernel)(&kernel, library, "count"));
    }
};

Objects &objects() {
    static Objects shared;
    return shared;
}

template <typename Call> double time_queries(Call call) {
    return seconds_each(QUERIES, [&] { MUST(call()); });
}

// Times the queueing alone, then checks what the work left in the device's counter.
template <typename Call> double time_queued(unsigned expected, Call call) {
    const Objects &o = objects();
    const auto synchronize = FUNCTION(driver(), cuCtxSynchronize);
    unsigned counted = 0;
    MUST(FUNCTION(driver(), cuMemsetD8)(o.counter, 0, sizeof counted));
    MUST(synchronize());
    const double seconds = seconds_each(QUEUED, [&] { MUST(call()); });
    MUST(synchronize());
    MUST(FUNCTION(driver(), cuMemcpyDtoH)(&counted, o.counter, sizeof counted));
    require(counted == expected, "queued work went missing");
    return seconds;
}

double get_last_error(const Contender &runtime) {
    return time_queries(FUNCTION(runtime, cudaGetLastError));
}

template <typename Get> double get_device(Get get) {
    int device = -1;
    return time_queries([&] { return get(&device) || device != 0; });
}

double set_device(const Contender &runtime) {
    return time_queries([set = FUNCTION(runtime, cudaSetDevice)] { return set(0); });
}

// The calls that nvcc generates for <<<>>>.
double launch(const Contender &runtime) {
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

double launch_by_stub(const Contender &runtime) {
    Objects &o = objects();
    void *arguments[] = {&o.counter};
    return time_queued(QUEUED, [&, start = FUNCTION(runtime, cudaLaunchKernel)] {
        return start(runtime.kernel(), 1, 1, arguments, 0, o.stream);
    });
}

double launch_on_driver() {
    Objects &o = objects();
    void *arguments[] = {&o.counter};
    return time_queued(QUEUED, [&, start = FUNCTION(driver(), cuLaunchKernel)] {
        return start(reinterpret_cast<CUfunction>(o.kernel), 1, 1, 1, 1, 1, 1, 0, o.stream,
                     arguments, nullptr);
    });
}

template <typename Record> double record_event(Record record) {
    const Objects &o = objects();
    return time_queued(0, [&] { return record(o.event, o.stream); });
}

double small_copy(const Contender &runtime) {
    const Objects &o = objects();
    return time_queued(++*o.pinned, [&, copy = FUNCTION(runtime, cudaMemcpyAsync)] {
        return copy(reinterpret_cast<void *>(o.counter), o.pinned, sizeof *o.pinned,
                    cudaMemcpyHostToDevice, o.stream);
    });
}

double small_copy_on_driver() {
    const Objects &o = objects();
    return time_queued(++*o.pinned, [&, copy = FUNCTION(driver(), cuMemcpyHtoDAsync)] {
        return copy(o.counter, o.pinned, sizeof *o.pinned, o.stream);
    });
}

} // namespace

std::vector<Workload> call_workloads() {
    const auto driver_device = [] { return get_device(FUNCTION(driver(), cuCtxGetDevice)); };
    return {
        {"cudaGetLastError", 0, ROUNDS, get_last_error, nullptr},
        {"cudaGetDevice", 0, ROUNDS,
         [](const Contender &runtime) { return get_device(FUNCTION(runtime, cudaGetDevice)); },
         driver_device},
        {"cudaSetDevice", 0, ROUNDS, set_device, driver_device},
        {"launch, <<<>>>", 0, ROUNDS, launch, launch_on_driver},
        {"launch, cudaLaunchKernel", 0, ROUNDS, launch_by_stub, launch_on_driver},
        {"cudaEventRecord", 0, ROUNDS,
         [](const Contender &runtime) { return record_event(FUNCTION(runtime, cudaEventRecord)); },
         [] { return record_event(FUNCTION(driver(), cuEventRecord)); }},
        {"cudaMemcpyAsync, 4 pinned bytes", 0, ROUNDS, small_copy, small_copy_on_driver},
    };
}
