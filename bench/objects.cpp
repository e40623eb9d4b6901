#include "objects.h"

#include <sys/mman.h>

Objects::Objects()
    : stream(new_stream()), counter(reinterpret_cast<CUdeviceptr>(device_memory(sizeof(unsigned)))),
      pinned(reinterpret_cast<unsigned *>(pinned_memory(sizeof(unsigned)))) {
    CUlibrary library = nullptr;
    MUST(FUNCTION(driver(), cuEventCreate)(&event, CU_EVENT_DISABLE_TIMING));
    MUST(FUNCTION(driver(), cuLibraryLoadData)(&library, kernel_fatbin().data(), nullptr, nullptr,
                                               0, nullptr, nullptr, 0));
    MUST(FUNCTION(driver(), cuLibraryGetKernel)(&count, library, "count"));
    MUST(FUNCTION(driver(), cuLibraryGetKernel)(&count_after, library, "count_after"));
    MUST(FUNCTION(driver(), cuLibraryGetKernel)(&compare, library, "compare"));
}

void Objects::clear_counter() const {
    MUST(FUNCTION(driver(), cuMemsetD8)(counter, 0, sizeof(unsigned)));
    synchronize();
}

unsigned Objects::read_counter() const {
    unsigned counted = 0;
    synchronize();
    MUST(FUNCTION(driver(), cuMemcpyDtoH)(&counted, counter, sizeof counted));
    return counted;
}

Objects &objects() {
    static Objects shared;
    return shared;
}

void synchronize() {
    static const auto function = FUNCTION(driver(), cuCtxSynchronize);
    MUST(function());
}

CUstream new_stream() {
    CUstream stream = nullptr;
    MUST(FUNCTION(driver(), cuStreamCreate)(&stream, CU_STREAM_NON_BLOCKING));
    return stream;
}

char *device_memory(size_t size) {
    CUdeviceptr memory = 0;
    MUST(FUNCTION(driver(), cuMemAlloc)(&memory, size));
    return reinterpret_cast<char *>(memory);
}

char *pinned_memory(size_t size) {
    void *memory = nullptr;
    MUST(FUNCTION(driver(), cuMemHostAlloc)(&memory, size, 0));
    return static_cast<char *>(memory);
}

char *untouched_pages(size_t size) {
    void *pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(pages != MAP_FAILED, "mmap");
    return static_cast<char *>(pages);
}
