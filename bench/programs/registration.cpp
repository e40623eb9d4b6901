// Registers and unregisters the given number of fatbins, each like one of PyTorch's. Prints the
// seconds and the bytes of heap that this takes. It needs no driver.
#include "unit_library.h"
#include "which_runtime.h"

#include <chrono>
#include <fstream>
#include <malloc.h>
#include <string>
#include <sys/mman.h>
#include <vector>

// PyTorch's fatbins are in a library that is loaded after many others.
constexpr int LIBRARIES = 100;
constexpr size_t KERNELS_EACH = 48;
// A template kernel that every translation unit instantiates has a single stub.
constexpr size_t SHARED_KERNELS = 2;
constexpr size_t STUB_SIZE = 16;

static size_t heap_in_use() {
    return mallinfo2().uordblks + mallinfo2().hblkhd;
}

static Units &units_of_the_last_library() {
    void *library = nullptr;
    for (int number = 0; number < LIBRARIES; number++) {
        const std::string copy = "/proc/self/fd/" + std::to_string(memfd_create("library", 0));
        std::ofstream(copy) << std::ifstream(UNIT_LIBRARY).rdbuf();
        library = dlopen(copy.c_str(), RTLD_NOW);
        if (!library)
            throw std::runtime_error(dlerror());
    }
    return *static_cast<Units *>(dlsym(library, "library_units"));
}

int main(int argc, char **argv) try {
    static const unsigned long long EMPTY_FATBIN[] = {0x00100001ba55ed50, 0};
    require_runtime(getenv("EXPECT_RUNTIME"));
    const size_t count = argc == 2 ? strtoull(argv[1], nullptr, 10) : 0;
    const std::vector<char> stubs(count * KERNELS_EACH * STUB_SIZE);
    const Hooks hooks;
    Units &units = units_of_the_last_library();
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
} catch (const std::exception &error) {
    fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
}
