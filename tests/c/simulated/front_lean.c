/* Lean mode for programs that call the driver, and its reading of device code. The simulated driver
   refuses most of this code, but only after the front has examined it. */
#include "driver/fatbin.h"
#include "driver_client.h"
#include "round_trip.h"

#include <elf.h>
#include <pthread.h>

static size_t stack_of(CUcontext context) {
    size_t size = 1;
    OK(cuCtxSetCurrent(context));
    OK(cuCtxGetLimit(&size, CU_LIMIT_STACK_SIZE));
    return size;
}

static CUcontext new_lean_context(void) {
    CUcontext context = NULL;
    OK(setenv("CUDART_LITE_LEAN", "1", 1));
    OK(cuInit(0));
    OK(cuCtxCreate(&context, NULL, 0, 0));
    return context;
}

static CUresult load(const void *code) {
    CUlibrary library = NULL;
    const CUresult result = cuLibraryLoadData(&library, code, NULL, NULL, 0, NULL, NULL, 0);
    if (result == CUDA_SUCCESS)
        OK(cuLibraryUnload(library));
    return result;
}

static const char WITH_A_CALL[] = ".version 8.0\n.func (.param .b32 r) fibonacci(.param .b32 n)";

CASE(contexts_of_the_programs_own_lose_and_regain_their_stacks) {
    CUcontext kept = new_lean_context();
    CUcontext ended = new_lean_context();
    CUcontext limited = new_lean_context();
    OK(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 64));
    OK(cuCtxDestroy(ended));
    OK(load(".version 8.0\n.extern .func __assertfail(.param .b64 text);\n.entry kernel() {}"));
    EQUAL(stack_of(kept), 0);
    OK(load(WITH_A_CALL));
    EQUAL(stack_of(kept), 1024);
    EQUAL(stack_of(limited), 64);
    EQUAL(stack_of(new_lean_context()), 1024);
    EQUAL(front_counter("lean.trimmed"), 3);
    EQUAL(front_counter("lean.restored"), 1);
}

CASE(code_is_not_loaded_while_its_stack_cannot_be_had) {
    CUcontext context = new_lean_context();
    sim_fail("cuCtxSetLimit", 0, CUDA_ERROR_OUT_OF_MEMORY);
    EQUAL(load(WITH_A_CALL), CUDA_ERROR_OUT_OF_MEMORY);
    OK(load(WITH_A_CALL));
    EQUAL(stack_of(context), 1024);
}

CASE(lookups_give_the_drivers_functions_by_default) {
    EQUAL(looked_up("cuDevicePrimaryCtxRetain", 12000, false), behind("cuDevicePrimaryCtxRetain"));
}

typedef struct {
    char magic[FATBIN_MAGIC_SIZE];
    uint64_t size;
    Image image;
    Elf64_Ehdr header;
    Elf64_Shdr sections[2];
    Elf64_Sym symbol;
    char names[8];
} Fatbin;

static Fatbin fatbin_with_a_call(void) {
    const size_t cubin = offsetof(Fatbin, header);
    Fatbin fatbin = {
        .size = sizeof fatbin - offsetof(Fatbin, image),
        .image = {.kind = IMAGE_OF_MACHINE_CODE,
                  .header_size = sizeof(Image),
                  .size = sizeof fatbin - cubin},
        .header = {.e_ident = ELFMAG, .e_shoff = offsetof(Fatbin, sections) - cubin, .e_shnum = 2},
        .sections = {{.sh_type = SHT_SYMTAB,
                      .sh_offset = offsetof(Fatbin, symbol) - cubin,
                      .sh_size = sizeof(Elf64_Sym),
                      .sh_link = 1},
                     {.sh_offset = offsetof(Fatbin, names) - cubin,
                      .sh_size = sizeof fatbin.names}},
        .symbol = {.st_info = STT_FUNC},
        .names = "vprintf"};
    memcpy(fatbin.magic, FATBIN_MAGIC, FATBIN_MAGIC_SIZE);
    return fatbin;
}

/* AddressSanitizer reports a read past the fatbin's size. */
CASE(a_damaged_fatbin_gets_the_drivers_error) {
    CUcontext context = new_lean_context();
    Fatbin fatbin = fatbin_with_a_call();
    EQUAL(load(NULL), CUDA_ERROR_INVALID_IMAGE);
    EQUAL(stack_of(context), 0);
    EQUAL(load(&fatbin), CUDA_ERROR_INVALID_IMAGE);
    EQUAL(stack_of(context), 1024);
    for (size_t at = offsetof(Fatbin, image); at < sizeof fatbin; at++) {
        for (unsigned value = 0; value < 256; value += 15) {
            fatbin = fatbin_with_a_call();
            ((unsigned char *)&fatbin)[at] = (unsigned char)value;
            EQUAL(load(&fatbin), CUDA_ERROR_INVALID_IMAGE);
        }
    }
}

static void *create_load_and_check(void *unused) {
    CUcontext context = NULL;
    OK(cuCtxCreate(&context, NULL, 0, 0));
    OK(load(WITH_A_CALL));
    EQUAL(stack_of(context), 1024);
    return unused;
}

CASE(no_thread_is_left_without_its_stack) {
    pthread_t threads[8];
    new_lean_context();
    for (int i = 0; i < 8; i++)
        OK(pthread_create(&threads[i], NULL, create_load_and_check, NULL));
    for (int i = 0; i < 8; i++)
        OK(pthread_join(threads[i], NULL));
    EQUAL(front_counter("lean.trimmed"), front_counter("lean.restored"));
}

CASE(copies_are_staged_through_a_small_buffer) {
    OK(setenv("CUDART_LITE_LEAN", "1", 1));
    EQUAL(staged_of_round_trip(start_driver(STAGED)), 2);
    EQUAL(sim_registered_bytes(), 6 * MIB);
}
