// Pageable copies under 4 MiB, which our runtime stages if that pays.
#include "fast_paths.h"
#include "fixtures.h"
#include "which_runtime.h"

#include <array>
#include <thread>
#include <unistd.h>

namespace {

const auto UP = cudaMemcpyHostToDevice;
const auto DOWN = cudaMemcpyDeviceToHost;

void overwrite_late(void *bytes) {
    usleep(30000);
    auto &source = *static_cast<Bytes *>(bytes);
    std::fill(source.begin(), source.end(), 2);
}

} // namespace

CASE(medium_copy_bytes, PER_THREAD) {
    constexpr size_t MARGIN = 128;
    cudaStream_t stream = new_stream();
    for (const size_t size : {256 * KiB + 1, 700 * KiB + 33, 2 * MiB, 4 * MiB - 1}) {
        for (const bool blocking : {false, true}) {
            const Bytes source = pattern(size + MARGIN, blocking);
            char *device = device_memory(source.size());
            Bytes expected(source.size(), 0xee);
            Bytes returned = expected;
            write_to(device, expected);
            const auto copy = [&](void *to, const void *from, cudaMemcpyKind kind) {
                return blocking ? cudaMemcpy(to, from, size, kind)
                                : cudaMemcpyAsync(to, from, size, kind, stream);
            };
            {
                const ExpectRoute route("medium.copies", blocking || size > 2 * MiB);
                SEE(copy(device + 5, &source[3], UP));
            }
            SEE_ROUTE("medium.copies", copy(&returned[5], device + 5, cudaMemcpyDefault));
            memcpy(&expected[5], &source[3], size);
            VALUE(returned == expected && read_back(device, source.size()) == expected);
        }
    }
}

CASE(medium_uploads_read_their_source_at_once, PER_THREAD) {
    for (const size_t size : {256 * KiB, 2 * MiB}) {
        char *device = device_memory(size);
        cudaStream_t stream = new_stream();
        const Bytes expected = pattern(size, 1);
        Bytes source = expected;
        Gate gate(stream);
        SEE_NO_ROUTE("medium.copies", cudaMemcpyAsync(device, source.data(), size, UP, stream));
        std::fill(source.begin(), source.end(), 0);
        SEE(cudaStreamDestroy(stream));
        VALUE(gate.timed_out());
        gate.open();
        VALUE(read_back(device, expected.size()) == expected);
    }
}

// The driver has two buffers for such uploads, whatever their size.
CASE(a_third_medium_upload_waits_for_the_first, NEEDS_GPU) {
    cudaStream_t stream = new_stream();
    pay_for_staging();
    for (const size_t size : {256 * KiB, MiB}) {
        char *device = device_memory(size);
        Bytes source(size, 1);
        MUST(cudaLaunchHostFunc(stream, overwrite_late, &source));
        for (int upload = 0; upload < 3; upload++)
            SEE_NO_ROUTE("medium.copies", cudaMemcpyAsync(device, source.data(), size, UP, stream));
        VALUE(read_back(device, size) == Bytes(size, 2));
    }
}

CASE(blocking_uploads_see_what_earlier_work_wrote, STAGED) {
    pay_for_staging();
    for (const size_t size : {MiB, 5 * MiB}) {
        for (cudaStream_t stream : {cudaStreamLegacy, cudaStreamPerThread, new_stream()}) {
            char *device = device_memory(size);
            Bytes source(size, 1);
            MUST(cudaMemcpy(device, source.data(), size, UP));
            MUST(cudaLaunchHostFunc(stream, overwrite_late, &source));
            SEE_ROUTE(size == MiB ? "medium.copies" : "ring.copies",
                      cudaMemcpy(device, source.data(), size, UP));
            VALUE(read_back(device, size) == Bytes(size, 2));
        }
    }
}

CASE(medium_uploads_see_what_the_legacy_stream_wrote, PORTABLE) {
    constexpr size_t SIZE = 3 * MiB;
    char *device = device_memory(SIZE);
    for (cudaStream_t stream : {cudaStreamPerThread, new_stream()}) {
        Bytes source(SIZE, 1);
        SEE_ROUTE("medium.copies", cudaMemcpyAsync(device, source.data(), SIZE, UP, stream));
        MUST(cudaStreamSynchronize(stream) ||
             cudaLaunchHostFunc(cudaStreamLegacy, overwrite_late, &source));
        SEE_ROUTE("medium.copies", cudaMemcpyAsync(device, source.data(), SIZE, UP, stream));
        VALUE(read_back(device + 2 * MiB, MiB) == Bytes(MiB, 2));
    }
}

CASE(medium_uploads_of_rows, PER_THREAD) {
    constexpr size_t SPAN = 4 * MiB;
    char *device = device_memory(SPAN);
    Bytes source = pattern(SPAN, 1);
    for (const cudaExtent box :
         {cudaExtent{3840, 720, 1}, {7, 40000, 1}, {1001, 30, 20}, {300001, 1, 1}}) {
        for (const bool blocking : {false, true}) {
            cudaMemcpy3DParms copy = {};
            copy.srcPtr = {&source[1], box.width + 3, box.width, box.height + 1};
            copy.dstPtr = {device + 2, box.width + 9, box.width, box.height + 2};
            copy.extent = box;
            copy.kind = blocking ? cudaMemcpyDefault : UP;
            Bytes expected(SPAN, 0xee);
            write_to(device, expected);
            SEE_NO_ROUTE("medium.copies",
                         blocking ? cudaMemcpy3D(&copy) : cudaMemcpy3DAsync(&copy));
            for (size_t z = 0; z < box.depth; z++)
                for (size_t y = 0; y < box.height; y++)
                    memcpy(&expected[2 + (z * copy.dstPtr.ysize + y) * copy.dstPtr.pitch],
                           &source[1 + (z * copy.srcPtr.ysize + y) * copy.srcPtr.pitch], box.width);
            VALUE(read_back(device, SPAN) == expected);
        }
    }
    SEE_NO_ROUTE("medium.copies", cudaMemcpy2D(device, 4096, source.data(), 3840, 3840, 720, UP));
    SEE_NO_ROUTE("medium.copies",
                 cudaMemcpy2D(device + 2 * MiB, 4096, source.data(), 3840, 3840, 720, UP));
}

CASE(uploads_to_arrays, PER_THREAD | STAGED) {
    struct Shape {
        cudaExtent whole;
        unsigned flags;
    };
    pay_for_staging();
    for (const Shape shape : {Shape{{400, 300, 0}, 0},
                              {{1920, 1080, 0}, 0},
                              {{100, 90, 80}, 0},
                              {{300, 200, 30}, cudaArrayLayered},
                              {{3000, 2000, 0}, 0}}) {
        const cudaExtent whole = {shape.whole.width, shape.whole.height,
                                  std::max<size_t>(shape.whole.depth, 1)};
        const size_t pitch = 4 * whole.width;
        const size_t size = pitch * whole.height * whole.depth;
        const char *counter = size < 4 * MiB ? "medium.copies" : "ring.copies";
        Bytes expected = pattern(size, 1);
        Bytes source = pattern(size, 2);
        cudaMemcpy3DParms copy = {};
        copy.srcPtr = {expected.data(), pitch, pitch, whole.height};
        copy.dstArray = new_array(BYTE_4, shape.whole, shape.flags);
        copy.extent = whole;
        copy.kind = UP;
        SEE_NO_ROUTE(counter, cudaMemcpy3D(&copy));
        heading("all but an edge, and then past the end");
        copy.srcPtr.ptr = source.data();
        copy.dstPos = {3, 2, whole.depth > 1};
        copy.extent = {whole.width - 3, whole.height - 2, whole.depth - copy.dstPos.z};
        SEE_NO_ROUTE(counter, cudaMemcpy3DAsync(&copy));
        for (size_t z = 0; z < copy.extent.depth; z++)
            for (size_t y = 0; y < copy.extent.height; y++)
                memcpy(&expected[((z + copy.dstPos.z) * whole.height + y + 2) * pitch + 12],
                       &source[(z * whole.height + y) * pitch], 4 * copy.extent.width);
        copy.dstPos.y++;
        MUST(cudaDeviceSynchronize());
        SEE_NO_ROUTE(counter, cudaMemcpy3D(&copy));
        cudaMemcpy3DParms back = {};
        back.srcArray = copy.dstArray;
        back.dstPtr = copy.srcPtr;
        back.extent = whole;
        back.kind = DOWN;
        MUST(cudaMemcpy3D(&back));
        VALUE(source == expected);
    }
}

CASE(uploads_to_another_contexts_array, NEEDS_GPU) {
    constexpr size_t WIDTH = 4 * KiB;
    Bytes source(3 * MiB, 1);
    pay_for_staging();
    CUcontext primary = current_context();
    CUcontext other = new_user_context();
    cudaArray_t array = new_array(BYTE_1, {WIDTH, source.size() / WIDTH, 0});
    const auto upload = [&](size_t size) {
        return cudaMemcpy2DToArray(array, 0, 0, source.data(), WIDTH, WIDTH, size / WIDTH, UP);
    };
    MUST(DRIVER(cuCtxSetCurrent)(primary) || upload(source.size()));

    heading("a blocking one follows that context's legacy stream");
    MUST(DRIVER(cuCtxSetCurrent)(other) ||
         cudaLaunchHostFunc(cudaStreamLegacy, overwrite_late, &source));
    MUST(DRIVER(cuCtxSetCurrent)(primary));
    SEE_NO_ROUTE("medium.copies", upload(source.size()));
    Bytes found(source.size());
    MUST(
        cudaMemcpy2DFromArray(found.data(), WIDTH, array, 0, 0, WIDTH, found.size() / WIDTH, DOWN));
    VALUE(Bytes(found.begin() + 2 * MiB, found.end()) == Bytes(MiB, 2));

    heading("a short asynchronous one does not wait for it");
    MUST(DRIVER(cuCtxSetCurrent)(other));
    const Gate gate(cudaStreamLegacy, Gate::BRIEF_MS);
    MUST(DRIVER(cuCtxSetCurrent)(primary));
    SEE(cudaMemcpy2DToArrayAsync(array, 0, 0, source.data(), WIDTH, WIDTH, MiB / WIDTH, UP));
    VALUE(gate.timed_out());
}

CASE(uploads_to_parts_of_elements, NEEDS_GPU) {
    constexpr size_t PITCH = 4 * KiB;
    constexpr size_t ROWS = 200;
    const Bytes source = pattern(PITCH * ROWS, 1);
    const Bytes blank(source.size());
    Bytes found = blank;
    for (const cudaChannelFormatDesc format : {BYTE_4, FLOAT_4}) {
        cudaArray_t array = new_array(format, {PITCH / (format.x / 2), ROWS, 0});
        for (const auto &place : {std::pair{0, 4000}, {1, 4000}, {0, 4001}, {2, 4002}, {4, 4004}}) {
            SEE(cudaMemcpy2DToArray(array, 0, 0, blank.data(), PITCH, PITCH, ROWS, UP));
            SEE(cudaMemcpy2DToArray(array, place.first, 0, source.data(), PITCH - 1, place.second,
                                    ROWS, UP));
            MUST(cudaMemcpy2DFromArray(found.data(), PITCH, array, 0, 0, PITCH, ROWS, DOWN));
            VALUE(checksum(found.data(), found.size()));
        }
    }
}

// Another thread keeps downloading all ones and all twos into the source.
CASE(medium_uploads_are_whole_beside_downloads_into_their_source, NEEDS_GPU) {
    char *fills = device_memory(6 * MiB);
    char *device = device_memory(3 * MiB);
    write_to(fills, Bytes(3 * MiB, 1));
    write_to(fills + 3 * MiB, Bytes(3 * MiB, 2));
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    pay_for_staging();
    for (const size_t size : {512 * KiB, 3 * MiB}) {
        Bytes source(size, 1);
        SEE_ROUTE("medium.copies", cudaMemcpy(device, source.data(), size, UP));
        std::atomic<bool> done{false};
        std::thread downloader([&] {
            for (unsigned turn = 0; !done; usleep(turn++ % 7 * 100))
                MUST(
                    cudaMemcpyAsync(source.data(), fills + turn % 2 * 3 * MiB, size, DOWN, stream));
        });
        int mixed = 0;
        for (int round = 0; round < 100; round++) {
            MUST(cudaMemcpyAsync(device, source.data(), size, UP, stream));
            const Bytes found = read_back(device, size);
            mixed += found != Bytes(size, found[0]);
        }
        done = true;
        downloader.join();
        VALUE(mixed);
    }
}

CASE(medium_upload_side_effects, NEEDS_GPU) {
    char *device = device_memory(MiB);
    const Bytes source = pattern(MiB, 1);
    cudaStream_t capturing = new_stream(cudaStreamNonBlocking);
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    cudaGraph_t graph = nullptr;
    pay_for_staging();

    heading("a pool gives memory back at a synchronisation, which an upload is not");
    MUST(cudaFreeAsync(pool_memory(8 * MiB), nullptr));
    for (const bool blocking : {true, false}) {
        usleep(10000);
        const ExpectRoute route("medium.copies", blocking);
        SEE(blocking ? cudaMemcpy(device, source.data(), MiB, UP)
                     : cudaMemcpyAsync(device, source.data(), MiB, UP));
        VALUE(pool_holds_memory());
    }
    MUST(cudaDeviceSynchronize());

    heading("beside a global capture");
    MUST(cudaStreamBeginCapture(capturing, cudaStreamCaptureModeGlobal));
    in_thread([&] { SEE_ROUTE("medium.copies", cudaMemcpy(device, source.data(), MiB, UP)); });
    SEE_NO_ROUTE("medium.copies", cudaMemcpyAsync(device, source.data(), MiB, UP, stream));
    SEE_NO_ROUTE("medium.copies", cudaMemcpyAsync(device, source.data(), MiB, UP, capturing));
    SEE(cudaStreamEndCapture(capturing, &graph));
    VALUE(read_back(device, MiB) == source);
}

CASE(a_run_of_medium_copies, NEEDS_GPU | STAGED) {
    constexpr size_t TOTAL = 24 * MiB;
    char *device = device_memory(TOTAL);
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    unsigned wrong = 0;
    pay_for_staging();
    // Only a run that finds the workers awake is staged, so a busy machine may need more rounds.
    const auto unstaged = [] {
        return our_counters() && !may_have_fewer_cpus_than(5) && read_counter("medium.copies") == 0;
    };
    for (size_t round = 0; round < 5 || unstaged(); round++) {
        const size_t size = std::array{256 * KiB, 768 * KiB, 3 * MiB, 256 * KiB, MiB}.at(round % 5);
        const Bytes source = pattern(TOTAL, round);
        Bytes returned(TOTAL);
        for (size_t at = 0; at < TOTAL; at += size)
            MUST(cudaMemcpyAsync(device + at, &source[at], size, UP, stream));
        for (size_t at = 0; at < TOTAL; at += size)
            MUST(cudaMemcpyAsync(&returned[at], device + at, size, DOWN, stream));
        wrong += returned != source;
        MUST(round == 200);
    }
    if (our_counters() && read_counter("medium.copies") == 0)
        note_missed_path();
    VALUE(wrong);
}

CASE(copies_outlive_the_context_of_earlier_memory, STAGED) {
    pay_for_staging();
    constexpr size_t SIZE = 40 * MiB;
    char *own = device_memory(SIZE);
    CUcontext other = new_user_context();
    char *foreign = device_memory(SIZE);
    const Bytes source = pattern(SIZE, 1);
    Bytes returned(SIZE);
    MUST(DRIVER(cuCtxPopCurrent)(nullptr));
    SEE_ROUTE("bypass.device_range", cudaMemcpy(foreign, source.data(), SIZE, UP));
    SEE_NO_ROUTE("medium.copies", cudaMemcpyAsync(foreign, source.data(), 3 * MiB, UP));
    SEE_ROUTE("bypass.device_range", cudaMemcpy(returned.data(), foreign, SIZE, DOWN));
    VALUE(returned == source);
    MUST(DRIVER(cuCtxDestroy)(other));
    // Enough sizes to evict any graph that was kept for that memory.
    for (size_t size = MiB; size <= SIZE; size += size / 4)
        MUST(cudaMemcpy(own, source.data(), size, UP) ||
             cudaMemcpy(returned.data(), own, size, DOWN));
    VALUE(returned == source);
    heading("a reset, just after an upload");
    SEE_ROUTE("medium.copies", cudaMemcpyAsync(own, source.data(), 3 * MiB, UP));
    SEE(cudaDeviceReset());
    if (stages_by_default())
        pay_for_staging();
    SEE_ROUTE("ring.copies", cudaMemcpy(device_memory(SIZE), source.data(), SIZE, UP));
}
