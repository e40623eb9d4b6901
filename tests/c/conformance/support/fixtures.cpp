#include "fixtures.h"

#include "kernels.h"
#include "which_runtime.h"

#include <chrono>
#include <cstring>
#include <sys/mman.h>
#include <thread>

using namespace std::chrono_literals;

Bytes pattern(size_t size, unsigned seed) {
    Bytes bytes(size + sizeof(uint64_t));
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        const uint64_t word = (at + 1 + (uint64_t{seed} << 40)) * 0x9e3779b97f4a7c15ULL;
        const uint64_t mixed = word ^ (word >> 29);
        memcpy(&bytes[at], &mixed, sizeof mixed);
    }
    bytes.resize(size);
    return bytes;
}

long long checksum(const void *data, size_t size) {
    uint32_t sum = 2166136261U;
    for (size_t at = 0; at < size; at++)
        sum = (sum ^ static_cast<const unsigned char *>(data)[at]) * 16777619U;
    return sum;
}

static void driver_copy(void *to, const void *from, size_t size) {
    MUST(cudaDeviceSynchronize());
    MUST(DRIVER(cuMemcpy)(reinterpret_cast<CUdeviceptr>(to), reinterpret_cast<CUdeviceptr>(from),
                          size));
    MUST(cudaDeviceSynchronize());
}

Bytes read_back(const void *memory, size_t size) {
    Bytes bytes(size);
    driver_copy(bytes.data(), memory, size);
    return bytes;
}

void write_to(void *memory, const Bytes &bytes) {
    driver_copy(memory, bytes.data(), bytes.size());
}

char *device_memory(size_t size) {
    void *memory = nullptr;
    MUST(cudaMalloc(&memory, size));
    return static_cast<char *>(memory);
}

char *pinned_memory(size_t size) {
    void *memory = nullptr;
    MUST(cudaMallocHost(&memory, size));
    return static_cast<char *>(memory);
}

char *managed_memory(size_t size) {
    void *memory = nullptr;
    MUST(cudaMallocManaged(&memory, size, cudaMemAttachGlobal));
    return static_cast<char *>(memory);
}

char *pageable_memory(size_t size) {
    void *memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MUST(memory == MAP_FAILED);
    return static_cast<char *>(memory);
}

char *registered_memory(size_t size) {
    char *memory = pageable_memory(size);
    MUST(cudaHostRegister(memory, size, cudaHostRegisterDefault));
    return memory;
}

char *pool_memory(size_t size) {
    void *memory = nullptr;
    MUST(cudaMallocAsync(&memory, size, nullptr));
    MUST(cudaStreamSynchronize(nullptr));
    return static_cast<char *>(memory);
}

cudaStream_t new_stream(unsigned flags) {
    cudaStream_t stream = nullptr;
    MUST(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

cudaEvent_t new_event(unsigned flags) {
    cudaEvent_t event = nullptr;
    MUST(cudaEventCreateWithFlags(&event, flags));
    return event;
}

CUcontext new_user_context(unsigned flags) {
    CUcontext context = nullptr;
    MUST(DRIVER(cuInit)(0));
    MUST(DRIVER(cuCtxCreate)(&context, nullptr, flags, 0));
    return context;
}

bool pool_holds_memory() {
    cudaMemPool_t pool = nullptr;
    uint64_t reserved = 0;
    MUST(cudaDeviceGetDefaultMemPool(&pool, 0));
    MUST(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved));
    return reserved > 0;
}

void give_table_its_initial_values() {
    const int values[] = {0, 100};
    if (simulator_control("sim_calls"))
        MUST(cudaMemcpyToSymbol(table_symbol, values, sizeof values, 0, cudaMemcpyHostToDevice));
}

CUcontext current_context() {
    CUcontext context = nullptr;
    return DRIVER(cuCtxGetCurrent)(&context) == CUDA_SUCCESS ? context : nullptr;
}

int primary_state() {
    unsigned flags = 0;
    int active = 0;
    const int result = DRIVER(cuDevicePrimaryCtxGetState)(0, &flags, &active);
    return result == CUDA_SUCCESS ? active : -result;
}

void do_nothing(void * /*unused*/) {}

Gate::Gate(cudaStream_t stream, int patience_ms) : patience_ms_(patience_ms) {
    MUST(cudaLaunchHostFunc(stream, hold, this));
}

Gate::~Gate() {
    open();
}

void Gate::open() {
    open_ = true;
    while (!passed_)
        std::this_thread::sleep_for(100us);
}

void Gate::hold(void *self) {
    auto *gate = static_cast<Gate *>(self);
    const auto deadline =
        std::chrono::steady_clock::now() + std::chrono::milliseconds(gate->patience_ms_);
    while (!gate->open_ && std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(100us);
    gate->timed_out_ = !gate->open_;
    gate->passed_ = true;
}

ComingFault::ComingFault() {
    cudaFuncAttributes loaded;
    MUST(cudaFuncGetAttributes(&loaded, fault_kernel));
    gate_.emplace(nullptr, Gate::BRIEF_MS);
    MUST(cudaLaunchKernel(fault_kernel, 1, 1, nullptr, 0, nullptr));
}

cudaArray_t new_array(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags) {
    cudaArray_t array = nullptr;
    MUST(cudaMalloc3DArray(&array, &format, extent, flags));
    return array;
}

std::vector<cudaChannelFormatDesc> all_formats() {
    std::vector<cudaChannelFormatDesc> formats;
    const auto add = [&](int kind, int bits, int channels) {
        formats.push_back({bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
                           channels > 3 ? bits : 0, static_cast<cudaChannelFormatKind>(kind)});
    };
    for (const int kind : {0, 1, 2})
        for (const int bits : {8, 16, 32})
            if (kind != cudaChannelFormatKindFloat || bits > 8)
                add(kind, bits, bits == 16 ? 2 : 4);

    for (int kind = 5; kind <= 16; kind++)
        add(kind, (kind - 5) / 3 % 2 ? 16 : 8, 1 << (kind - 5) % 3);
    for (int kind = 17; kind <= 30; kind++) {
        const int channels[] = {1, 1, 2, 2, 3, 3};
        add(kind, kind == 27 || kind == 28 ? 16 : 8,
            kind >= 23 && kind <= 28 ? channels[kind - 23] : 4);
    }
    formats.push_back({10, 10, 10, 2, cudaChannelFormatKindUnsignedNormalized1010102});
    return formats;
}

std::string described(const cudaChannelFormatDesc &format) {
    return "kind" + listed(format.f) + ", bits" + listed(format.x, format.y, format.z, format.w);
}
