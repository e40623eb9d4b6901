// Steps that change bytes.
#include "kernels.h"
#include "steps.h"

namespace {

// Mostly small. The rest lie around each size at which a path or a kind of store changes.
size_t some_size(Chance &chance) {
    static constexpr size_t SMALL[] = {1, 64, 4 * KiB, 64 * KiB};
    static constexpr size_t LARGE[] = {256 * KiB, 256 * KiB, 256 * KiB, 2 * MiB,
                                       4 * MiB,   4 * MiB,   16 * MiB};
    if (chance.one_in(2))
        return chance.below(2 * KiB);
    const size_t threshold = chance.one_in(40) ? chance.among(LARGE) : chance.among(SMALL);
    return chance.one_in(2) ? threshold + chance.below(3) - 1
                            : threshold + chance.below(threshold / 16 + 1);
}

size_t some_offset(Chance &chance, size_t size) {
    const size_t room = BUFFER_SIZE - size;
    // Near the start, steps meet each other's bytes.
    return chance.one_in(8) ? room : chance.below(std::min(room, 8 * KiB) + 1);
}

// Both ends of a copy, and how it is ordered.
struct Route {
    Buffer &to, &from;
    cudaMemcpyKind kind;
    bool honest, blocking;
    size_t stream;

    Route(World &world, Chance &chance)
        : to(chance.among(world.buffers)), from(other(world, chance)) {
        const int truth = (from.on_host() ? 0 : 2) + (to.on_host() ? 0 : 1);
        honest = !chance.one_in(12);
        kind = static_cast<cudaMemcpyKind>(!honest            ? chance.below(6)
                                           : chance.one_in(3) ? 4
                                                              : truth);
        blocking = !world.capturing && chance.one_in(2);
        stream = blocking ? 0 : chance.below(world.streams.size());
    }
    std::string text() const {
        return std::string(" ") + to.name + " " + from.name + listed(kind, blocking, stream);
    }

  private:
    Buffer &other(World &world, Chance &chance) const {
        Buffer &found = chance.among(world.buffers);
        return &found == &to ? other(world, chance) : found;
    }
};

void check_afterwards(World &world, Chance &chance, const Route &route, size_t to, size_t from,
                      size_t span) {
    if (world.capturing)
        return;
    // The caller may reuse a pageable source as soon as the call returns.
    if (route.from.place == PAGEABLE && span > 0)
        for (const size_t at : {from, from + span - 1})
            route.from.memory[at] = static_cast<char>(++route.from.model[at]);
    if (route.to.place == PAGEABLE || chance.one_in(4))
        world.verify(route.to, to, span);
}

} // namespace

void copy(World &world, Chance &chance) {
    const Route route(world, chance);
    const size_t size = some_size(chance);
    const bool overruns = route.to.place == DEVICE && size > 1 && chance.one_in(30);
    const size_t to = overruns ? BUFFER_SIZE - size + 1 : some_offset(chance, size);
    const size_t from = some_offset(chance, size);
    char *target = route.to.memory + to;
    const char *source = route.from.memory + from;
    cudaStream_t stream = world.enter(route.stream);
    const int result =
        call("copy" + route.text() + listed(to, from, size),
             route.honest && !overruns && !world.capturing,
             route.blocking ? cudaMemcpy(target, source, size, route.kind)
                            : cudaMemcpyAsync(target, source, size, route.kind, stream));
    if (result == 0 && overruns)
        model_failed("a copy past the end succeeded");
    if (result == 0)
        world.expect(
            [=] { memcpy(route.to.model.data() + to, route.from.model.data() + from, size); });
    check_afterwards(world, chance, route, to, from, size);
}

void copy_rectangle(World &world, Chance &chance) {
    const Route route(world, chance);
    const size_t height = chance.below(40);
    const size_t width = std::min(some_size(chance), 8 * MiB) / std::max<size_t>(height, 1);
    const bool narrow = width > 0 && chance.one_in(30);
    const size_t to_pitch = narrow ? width - 1 : width + chance.below(3) * chance.below(300);
    const size_t from_pitch = width + chance.below(3) * chance.below(300);
    const size_t span = (std::max(to_pitch, from_pitch) + 1) * height;
    const size_t to = some_offset(chance, span);
    const size_t from = some_offset(chance, span);
    char *target = route.to.memory + to;
    const char *source = route.from.memory + from;
    cudaStream_t stream = world.enter(route.stream);
    const int result =
        call("rectangle" + route.text() + listed(to, to_pitch, from, from_pitch, width, height),
             route.honest && !narrow && !world.capturing,
             route.blocking
                 ? cudaMemcpy2D(target, to_pitch, source, from_pitch, width, height, route.kind)
                 : cudaMemcpy2DAsync(target, to_pitch, source, from_pitch, width, height,
                                     route.kind, stream));
    if (result == 0)
        world.expect([=] {
            for (size_t row = 0; row < height; row++)
                memcpy(route.to.model.data() + to + row * to_pitch,
                       route.from.model.data() + from + row * from_pitch, width);
        });
    check_afterwards(world, chance, route, to, from, span);
}

void fill(World &world, Chance &chance) {
    const Route route(world, chance);
    const size_t size = some_size(chance);
    const size_t to = some_offset(chance, size);
    const int value = static_cast<int>(chance.below(1000)) - 300;
    char *target = route.to.memory + to;
    cudaStream_t stream = world.enter(route.stream);
    if (call("fill" + route.text() + listed(to, size, value),
             !route.to.on_host() && !world.capturing,
             route.blocking ? cudaMemset(target, value, size)
                            : cudaMemsetAsync(target, value, size, stream)) == 0)
        world.expect([=] { memset(route.to.model.data() + to, value, size); });
    if (!world.capturing && chance.one_in(4))
        world.verify(route.to, to, size);
}

// Into pinned memory, which every context reaches.
void launch(World &world, Chance &chance) {
    static constexpr unsigned WIDTHS[] = {1, 1, 1, 1, 1, 1, 1, 1, 32, 1024, 1025, 0};
    Buffer &pinned = world.buffers[0];
    const size_t at = chance.below(2 * KiB) * sizeof(int);
    const size_t stream = chance.below(world.streams.size());
    const unsigned width = chance.among(WIDTHS);
    const size_t shared = chance.one_in(20) ? MiB : chance.below(KiB);
    int value = static_cast<int>(chance.below(1 << 30));
    char *target = pinned.memory + at;
    void *arguments[] = {&target, &value};
    const int result =
        call("launch" + listed(at, stream, width, shared), false,
             cudaLaunchKernel(store_kernel, 1, width, arguments, shared, world.enter(stream)));
    if (result == 0 && (width == 0 || width > 1024 || shared == MiB))
        model_failed("an impossible launch succeeded");
    if (result == 0 && !world.simulated)
        world.expect([&pinned, at, value] { memcpy(&pinned.model[at], &value, sizeof value); });
}
