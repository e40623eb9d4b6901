// Copies and fills: every kind against every sort of memory, and bad arguments.
#include "fixtures.h"
#include "kernels.h"

namespace {

constexpr size_t SIZE = 4 * KiB;
const auto BAD_KIND = static_cast<cudaMemcpyKind>(99);
const auto UP = cudaMemcpyHostToDevice;
const auto DOWN = cudaMemcpyDeviceToHost;

struct Sort {
    const char *name;
    char *(*make)(size_t);
};
const Sort SORTS[] = {{"pageable", pageable_memory},     {"pinned", pinned_memory},
                      {"registered", registered_memory}, {"device", device_memory},
                      {"managed", managed_memory},       {"pool", pool_memory}};

using Copy = std::function<int(char *to, char *from, cudaMemcpyKind kind)>;

// One line for each pair of sorts: per kind, the result and what arrived.
void see_matrix(const char *title, const Copy &copy, const Bytes &expected) {
    heading(title);
    for (const Sort &source : SORTS) {
        char *from = source.make(SIZE);
        write_to(from, pattern(SIZE, 1));
        for (const Sort &destination : SORTS) {
            char *to = destination.make(SIZE);
            std::string line = std::string(source.name) + " to " + destination.name + ":";
            for (int kind = cudaMemcpyHostToHost; kind <= cudaMemcpyDefault; kind++) {
                write_to(to, Bytes(SIZE));
                line += " " + std::to_string(copy(to, from, static_cast<cudaMemcpyKind>(kind)));
                const Bytes arrived = read_back(to, SIZE);
                if (arrived != expected)
                    line += arrived == Bytes(SIZE) ? "(nothing)" : "(wrong)";
            }
            heading(line);
        }
    }
}

} // namespace

CASE(copy_kinds, PER_THREAD) {
    see_matrix(
        "cudaMemcpy",
        [](char *to, char *from, auto kind) { return cudaMemcpy(to, from, SIZE, kind); },
        pattern(SIZE, 1));
    see_matrix(
        "cudaMemcpyAsync",
        [](char *to, char *from, auto kind) {
            return cudaMemcpyAsync(to, from, SIZE, kind, nullptr);
        },
        pattern(SIZE, 1));
}

CASE(copy_kinds_in_2d, PER_THREAD) {
    const Bytes source = pattern(SIZE, 1);
    Bytes expected(SIZE);
    for (size_t row = 0; row < 5; row++)
        for (size_t column = 0; column < 33; column++)
            expected[row * 101 + column] = source[row * 67 + column];
    see_matrix(
        "cudaMemcpy2D",
        [](char *to, char *from, auto kind) {
            return cudaMemcpy2D(to, 101, from, 67, 33, 5, kind);
        },
        expected);
    see_matrix(
        "cudaMemcpy2DAsync",
        [](char *to, char *from, auto kind) {
            return cudaMemcpy2DAsync(to, 101, from, 67, 33, 5, kind, nullptr);
        },
        expected);
}

CASE(copy_arguments, PORTABLE) {
    char *device = device_memory(SIZE);
    char *host = pageable_memory(2 * SIZE);
    SEE(cudaMemcpy(device, host, 16, BAD_KIND));
    SEE(cudaMemcpy(device, host, 0, BAD_KIND));
    SEE(cudaMemcpyAsync(device, host, 16, BAD_KIND, nullptr));
    SEE(cudaMemcpyAsync(device, host, 0, BAD_KIND, nullptr));
    for (int number = cudaMemcpyHostToHost; number <= cudaMemcpyDefault; number++) {
        const auto kind = static_cast<cudaMemcpyKind>(number);
        VALUE(kind);
        SEE(cudaMemcpy(nullptr, device, 16, kind));
        SEE(cudaMemcpy(device, nullptr, 16, kind));
        SEE(cudaMemcpy(nullptr, nullptr, 0, kind));
        SEE(cudaMemcpyAsync(nullptr, nullptr, 0, kind, nullptr));
        SEE(cudaMemcpyAsync(nullptr, host, 16, kind, nullptr));
    }
    SEE(cudaMemcpy(device, host, SIZE + 1, UP));
    SEE(cudaMemcpy(host, device + 1, SIZE, DOWN));
    SEE(cudaMemcpy(host, pinned_memory(SIZE), SIZE + 1, cudaMemcpyHostToHost));

    SEE(cudaMemcpy2D(device, 16, host, 32, 17, 2, UP));
    SEE(cudaMemcpy2D(device, 32, host, 16, 17, 2, UP));
    SEE(cudaMemcpy2D(device, 16, host, 16, 17, 1, UP));
    SEE(cudaMemcpy2D(device, 0, host, 0, 17, 1, UP));
    SEE(cudaMemcpy2D(device, 16, host, 16, 17, 0, UP));
    SEE(cudaMemcpy2D(device, 16, host, 16, 0, 2, BAD_KIND));
    SEE(cudaMemcpy2D(device, 16, host, 16, 16, 2, BAD_KIND));
    SEE(cudaMemcpy2D(device, 16, host, 16, 17, 2, BAD_KIND));
    SEE(cudaMemcpy2D(nullptr, 16, host, 16, 16, 2, UP));
    SEE(cudaMemcpy2D(device, SIZE, host, 16, 16, 2, UP));
    SEE(cudaMemcpy2D(device, size_t{1} << 40, host, 16, 16, 1, UP));
    SEE(cudaMemcpy2DAsync(device, 16, host, 32, 17, 2, UP, nullptr));
    SEE(cudaMemcpy2DAsync(device, 16, host, 16, 17, 1, UP, nullptr));
    SEE(cudaMemcpy2DAsync(device, 16, host, 16, 16, 2, BAD_KIND, nullptr));
    SEE(cudaMemcpy2DAsync(nullptr, 0, nullptr, 0, 0, 0, UP, nullptr));
}

CASE(fills, PER_THREAD) {
    for (const Sort &sort : SORTS) {
        char *memory = sort.make(SIZE);
        heading(sort.name);
        write_to(memory, Bytes(SIZE));
        SEE(cudaMemset(memory + 1, 0x1234, 37));
        SEE(cudaMemsetAsync(memory + 101, -1, 3, nullptr));
        SEE(cudaMemset2D(memory + 201, 67, 0x55, 33, 5));
        SEE(cudaMemset2DAsync(memory + 1001, 64, 0x166, 7, 3, nullptr));
        VALUE(checksum(read_back(memory, SIZE).data(), SIZE));
    }
    char *device = device_memory(SIZE);
    SEE(cudaMemset(nullptr, 0, 0));
    SEE(cudaMemset(nullptr, 0, 1));
    SEE(cudaMemset(device, 0, SIZE + 1));
    SEE(cudaMemsetAsync(nullptr, 0, 0, nullptr));
    SEE(cudaMemset2D(device, 16, 0, 17, 2));
    SEE(cudaMemset2D(device, 16, 0, 17, 1));
    SEE(cudaMemset2D(nullptr, 16, 0, 0, 2));
    SEE(cudaMemset2D(nullptr, 16, 0, 17, 0));
    SEE(cudaMemset2DAsync(device, 16, 0, 17, 2, nullptr));
    SEE(cudaMemset2DAsync(nullptr, 0, 0, 0, 0, nullptr));
}

CASE(symbol_copies, PER_THREAD) {
    int values[TABLE_LENGTH] = {};
    void *address = untouched();
    size_t size = 7;
    give_table_its_initial_values();
    SEE(cudaGetSymbolAddress(&address, values));
    SEE(cudaGetSymbolAddress(&address, nullptr));
    SEE(cudaGetSymbolAddress(&address, empty_kernel));
    SEE(cudaGetSymbolSize(&size, values));
    SEE(cudaGetSymbolSize(&size, nullptr));
    VALUE(address == untouched());
    VALUE(size);
    SEE(cudaGetSymbolSize(&size, table_symbol));
    VALUE(size);
    SEE(cudaGetSymbolAddress(&address, table_symbol));
#if CUDART_VERSION >= 13000 // 12.9 crashes
    SEE(cudaGetSymbolSize(&size, address));
#endif
    SEE(cudaGetSymbolSize(&size, static_cast<const char *>(table_symbol) + 4));

    SEE(cudaMemcpyFromSymbol(values, table_symbol, 4, 4, DOWN));
    VALUE(values[0]);
    SEE(cudaMemcpyToSymbolAsync(table_symbol, values, 4, 8, UP, nullptr));
    SEE(cudaMemcpyFromSymbolAsync(values, table_symbol, sizeof values, 0, DOWN, nullptr));
    VALUE(values[2]);
    VALUE(checksum(read_back(address, size).data(), size));

    char *device = device_memory(SIZE);
    for (const int number : {0, 1, 2, 3, 4, 99}) {
        const auto kind = static_cast<cudaMemcpyKind>(number);
        VALUE(kind);
        SEE(cudaMemcpyToSymbol(table_symbol, device, 4, 0, kind));
        SEE(cudaMemcpyFromSymbol(device, table_symbol, 4, 0, kind));
        SEE(cudaMemcpyToSymbolAsync(table_symbol, values, 4, 0, kind, nullptr));
        SEE(cudaMemcpyFromSymbolAsync(values, table_symbol, 4, 0, kind, nullptr));
    }
    SEE(cudaMemcpyToSymbol(values, values, 4, 0, UP));
    SEE(cudaMemcpyToSymbol(values, values, 0, 0, UP));
    SEE(cudaMemcpyToSymbol(values, values, 4, 0, BAD_KIND));
    SEE(cudaMemcpyToSymbol(nullptr, values, 4, 0, UP));
    SEE(cudaMemcpyToSymbol(table_symbol, nullptr, 4, 0, UP));
    SEE(cudaMemcpyToSymbol(table_symbol, values, 4, sizeof values - 3, UP));
    SEE(cudaMemcpyToSymbol(table_symbol, values, 4, sizeof values, BAD_KIND));
    SEE(cudaMemcpyToSymbol(table_symbol, values, 0, 1000, UP));
    SEE(cudaMemcpyToSymbol(table_symbol, values, 8, SIZE_MAX - 3, UP));
    SEE(cudaMemcpyFromSymbol(values, table_symbol, 4, sizeof values, DOWN));
    SEE(cudaMemcpyFromSymbol(values, values, 0, 0, DOWN));
    SEE(cudaMemcpyFromSymbolAsync(values, values, 4, 0, DOWN, nullptr));
}
