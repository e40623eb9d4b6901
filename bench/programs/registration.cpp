// Registers and unregisters the given number of units, each like one of PyTorch's. Prints the
// seconds and the bytes of heap that this takes. It needs no driver.
#include "../unit.h"
#include "which_runtime.h"

#include <array>
#include <chrono>
#include <malloc.h>
#include <optional>
#include <vector>

constexpr size_t MOST_UNITS = 4500;
constexpr size_t KERNELS_EACH = 48;
// Templates that every unit instantiates have one stub between them.
constexpr size_t SHARED_KERNELS = 2;
constexpr size_t STUB_SIZE = 16;

static size_t heap_in_use() {
    return mallinfo2().uordblks + mallinfo2().hblkhd;
}

int main(int argc, char **argv) try {
    static const unsigned long long EMPTY_FATBIN[] = {0x00100001ba55ed50, 0};
    require_runtime(getenv("EXPECT_RUNTIME"));
    const size_t count = argc == 2 ? strtoull(argv[1], nullptr, 10) : 0;
    const std::vector<char> stubs(count * KERNELS_EACH * STUB_SIZE);
    const Hooks hooks;
    // Static, as nvcc's wrappers are.
    static std::array<std::optional<Unit>, MOST_UNITS> units;
    const size_t before = heap_in_use();
    const auto start = std::chrono::steady_clock::now();
    for (size_t number = 0; number < count; number++) {
        Unit &unit = units.at(number).emplace(hooks, EMPTY_FATBIN);
        for (size_t kernel = 0; kernel < KERNELS_EACH; kernel++) {
            const size_t stub = kernel + (kernel < SHARED_KERNELS ? 0 : number * KERNELS_EACH);
            unit.add_kernel(&stubs[stub * STUB_SIZE], "kernel");
        }
        unit.complete();
    }
    const size_t bytes = heap_in_use() - before;
    for (size_t number = count; number > 0; number--)
        units[number - 1].reset();
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    printf("%.9f %zu\n", seconds.count(), bytes);
} catch (const std::exception &) {
    return EXIT_FAILURE;
}
