#include "cli/peers/tester/tester.h"

CUresult open_window(Window *window, size_t size) {
    TRY(cu.cuMemHostAlloc((void **)&window->words, size, CU_MEMHOSTALLOC_PORTABLE));
    window->size = size;
    return CUDA_SUCCESS;
}

/* Each byte differs from that of the next seed, so that a lost one always shows. */
static uint64_t word_at(size_t index, unsigned seed) {
    const uint64_t mixed = (index + 1 + ((uint64_t)(seed >> 8) << 32)) * 0x9e3779b97f4a7c15U;
    return mixed ^ mixed >> 29 ^ (seed & 0xff) * 0x0101010101010101U;
}

static CUresult copy_and_wait(const Device *device, CUdeviceptr to, CUdeviceptr from, size_t size) {
    TRY(cu.cuCtxSetCurrent(device->context));
    TRY(cu.cuMemcpy(to, from, size));
    return cu.cuCtxSynchronize();
}

CUresult write_pattern(Window window, const Device *device, CUdeviceptr to, unsigned seed) {
    for (size_t index = 0; index < window.size / sizeof *window.words; index++)
        window.words[index] = word_at(index, seed);
    return copy_and_wait(device, to, (CUdeviceptr)window.words, window.size);
}

/* What the window held could pass for the answer of a copy that did nothing. */
CUresult read_into(Window window, const Device *device, CUdeviceptr from) {
    for (size_t index = 0; index < window.size / sizeof *window.words; index++)
        window.words[index] = 0;
    return copy_and_wait(device, (CUdeviceptr)window.words, from, window.size);
}

uint64_t count_wrong_bytes(Window window, size_t offset, size_t size, unsigned seed) {
    const size_t word = sizeof *window.words;
    uint64_t wrong = 0;
    for (size_t index = offset / word; index < (offset + size) / word; index++)
        for (uint64_t difference = window.words[index] ^ word_at(index, seed); difference;
             difference >>= 8)
            wrong += (difference & 0xff) != 0;
    return wrong;
}
