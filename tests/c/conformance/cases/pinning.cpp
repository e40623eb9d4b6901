// Pinning large ranges, which our runtime speeds up: nothing printed here may show that.
#include "fixtures.h"

CASE(large_pinned_memory, PORTABLE) {
    constexpr size_t SIZE = 40 * MiB + 100;
    char *pages = pageable_memory(SIZE);
    char *device = device_memory(SIZE);
    void *memory = nullptr;
    unsigned flags = 0;
    cudaPointerAttributes attributes;
    pages[SIZE / 2] = 7;
    SEE(cudaHostRegister(pages, SIZE, 99));
    SEE(cudaHostRegister(pages, SIZE, cudaHostRegisterPortable));
    SEE(cudaHostRegister(pages, SIZE, 0));
    MUST(cudaMemcpy(device, pages, SIZE, cudaMemcpyHostToDevice));
    SEE(cudaHostUnregister(pages));

    heading("allocated");
    SEE(cudaHostAlloc(&memory, SIZE, cudaHostAllocMapped));
    SEE(cudaHostGetFlags(&flags, memory) || cudaPointerGetAttributes(&attributes, memory));
    heading(listed(flags, attributes.type, attributes.devicePointer == memory));
    SEE(cudaHostUnregister(memory));
    SEE(cudaFree(memory));
    heading("another context ends while none is current");
    CUcontext other = new_user_context();
    pinned_memory(SIZE);
    MUST(DRIVER(cuCtxSetCurrent)(nullptr) || DRIVER(cuCtxSetCurrent)(nullptr));
    MUST(DRIVER(cuCtxDestroy)(other));
    SEE(cudaMemcpy(memory, device, SIZE, cudaMemcpyDeviceToHost));
    VALUE(static_cast<char *>(memory)[SIZE / 2]);
    SEE(cudaFreeHost(memory));
    SEE(cudaFreeHost(memory));
    heading("a reset");
    memory = pinned_memory(SIZE);
    SEE(cudaDeviceReset());
    SEE(cudaFreeHost(memory));
}
