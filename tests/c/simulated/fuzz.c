/* Seeded mutations of what our parsers read. The sanitized builds catch what a plain one would
   not. */
#include "check.h"
#include "cli/elf_file.h"

#include <stdint.h>
#include <stdio.h>

static size_t below(size_t bound) {
    static uint64_t state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return bound ? (state >> 33) % bound : 0;
}

static void free_lists(const ElfFile *file) {
    const List lists[] = {file->needed, file->imports, file->import_versions, file->exports};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        for (size_t item = 0; item < lists[i].count; item++)
            TRUE(strlen(lists[i].items[item]) < file->size);
        free((void *)lists[i].items);
    }
}

/* Mostly where the reader looks: the tables at the start, and the dynamic section. */
static void damage(unsigned char *bytes, size_t size, size_t dynamic) {
    static const uint64_t EDGES[] = {0,         1,          0x7fff,        0xffffffff,
                                     INT64_MAX, UINT64_MAX, UINT64_MAX - 7};
    const size_t at =
        (below(3) ? below(below(2) ? 1024 : 8192) : dynamic + below(512)) & ~(size_t)1;
    const uint64_t value = below(2) ? EDGES[below(sizeof EDGES / sizeof *EDGES)] : below(2 * size);
    const size_t width = (size_t)1 << below(4);
    if (at + width <= size)
        memcpy(bytes + at, &value, width);
}

CASE(the_elf_reader_stays_inside_any_file) {
    ElfFile own;
    size_t dynamic = 0;
    unsigned outcomes[ELF_DAMAGED + 1] = {0};
    EQUAL(elf_open("/proc/self/exe", &own), ELF_READ);
    TRUE(contains(&own.imports, "cudaMalloc"));
    const Elf64_Phdr *segments = (const void *)(own.bytes + own.header.e_phoff);
    size_t loaded = 0;
    for (int i = 0; i < own.header.e_phnum; i++) {
        const size_t end = segments[i].p_offset + segments[i].p_filesz;
        loaded = end > loaded ? end : loaded;
        dynamic = segments[i].p_type == PT_DYNAMIC ? segments[i].p_offset : dynamic;
    }
    for (int round = 0; round < 20000; round++) {
        ElfFile file;
        const size_t size = below(10) ? loaded : 1 + below(loaded + 1);
        unsigned char *bytes = malloc(size ? size : 1);
        TRUE(bytes && size <= own.size);
        memcpy(bytes, own.bytes, size);
        for (size_t left = 1 + below(6); left > 0; left--)
            damage(bytes, size, dynamic);
        const ElfResult result = elf_parse(bytes, size, &file);
        if (result == ELF_READ)
            elf_mentions(&file, "cudaErrorCudartUnloading");
        outcomes[result]++;
        free_lists(&file);
        free(bytes);
    }
    TRUE(outcomes[ELF_READ] > 1000 && outcomes[ELF_DAMAGED] > 1000 && outcomes[ELF_FOREIGN] > 0);
}

static void copy_with_random_settings(void) {
    char byte = 7;
    void *device = device_memory(1);
    OK(cudaMemset(device, 3, 1));
    OK(cudaMemcpy(&byte, device, 1, cudaMemcpyDeviceToHost));
    OK(cudaDeviceSynchronize() || cudaFree(device));
    EQUAL(byte, 3);
}

CASE(no_setting_stops_a_program) {
    static const char *const NAMES[] = {"CUDART_LITE_COPY_THREADS", "CUDART_LITE_WAIT",
                                        "CUDART_LITE_MALLOC_CACHE", "CUDART_LITE_LOG"};
    static const char *const PIECES[] = {"0",    "7",    "64",    "18446744073709551615",
                                         "-",    "+",    " ",     "K",
                                         "t",    "iB",   "\"",    "\xff",
                                         "%s%n", "park", "block", "trace",
                                         "info", "On",   "0x",    "."};
    TRUE(freopen("/dev/null", "w", stderr));
    for (int round = 0; round < 200; round++) {
        for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
            char text[128] = "";
            for (size_t left = below(5); left > 0; left--)
                snprintf(text + strlen(text), sizeof text - strlen(text), "%s",
                         PIECES[below(sizeof PIECES / sizeof *PIECES)]);
            OK(setenv(NAMES[i], text, 1));
        }
        in_child(copy_with_random_settings);
    }
}
