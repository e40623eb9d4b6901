#include "hooks/stack_need.h"

#include "driver/fatbin.h"

#include <elf.h>

enum {
    KERNEL_SYMBOL = 0x10 /* in st_other */
};

static bool starts_with(const void *bytes, const char *start) {
    return strncmp(bytes, start, strlen(start)) == 0;
}

/* The compiler's own helpers, such as long division, use registers alone. So does assert until it
   fails, which ends the context anyway. */
static bool is_stackless(const char *function) {
    return starts_with(function, "$__internal_") || starts_with(function, "$__cuda_") ||
           starts_with(function, "__cuda_sm") || starts_with(function, "__assertfail");
}

static bool lies_within(uint64_t offset, uint64_t length, size_t size) {
    return offset <= size && length <= size - offset;
}

/* Returns an empty section if it is out of bounds. */
static Elf64_Shdr section_at(const unsigned char *cubin, size_t size, uint64_t offset) {
    Elf64_Shdr section = {0};
    if (lies_within(offset, sizeof section, size))
        memcpy(&section, cubin + offset, sizeof section);
    return lies_within(section.sh_offset, section.sh_size, size) ? section : (Elf64_Shdr){0};
}

static const char *callee_among(const unsigned char *cubin, Elf64_Shdr symbols, Elf64_Shdr names) {
    const char *texts = (const char *)cubin + names.sh_offset;
    Elf64_Sym symbol;
    if (names.sh_size == 0 || texts[names.sh_size - 1] != '\0')
        return NULL;
    for (size_t i = 0; i < symbols.sh_size / sizeof symbol; i++) {
        memcpy(&symbol, cubin + symbols.sh_offset + i * sizeof symbol, sizeof symbol);
        if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && !(symbol.st_other & KERNEL_SYMBOL) &&
            symbol.st_name < names.sh_size && !is_stackless(texts + symbol.st_name))
            return texts + symbol.st_name;
    }
    return NULL;
}

/* Recursion, indirect calls, malloc, printf and device launches all leave a symbol for a function
   that is not a kernel. */
static const char *callee_in_cubin(const unsigned char *cubin, size_t size) {
    Elf64_Ehdr header;
    const char *callee = NULL;
    if (size < sizeof header || !starts_with(cubin, ELFMAG))
        return NULL;
    memcpy(&header, cubin, sizeof header);
    for (size_t i = 0; i < header.e_shnum && !callee; i++) {
        const Elf64_Shdr section = section_at(cubin, size, header.e_shoff + i * sizeof section);
        const uint64_t names = header.e_shoff + section.sh_link * sizeof section;
        if (section.sh_type == SHT_SYMTAB)
            callee = callee_among(cubin, section, section_at(cubin, size, names));
    }
    return callee;
}

static const char *callee_in_ptx(const char *text) {
    if (strstr(text, "alloca."))
        return "alloca";
    while ((text = strstr(text, ".func"))) {
        text += strlen(".func");
        if (!is_stackless(text + strspn(text, " \t")))
            return "a function in PTX";
    }
    return NULL;
}

/* The PTX in a fatbin is compressed, so machine code for any architecture stands in for it. */
static const char *callee_in_fatbin(const unsigned char *fatbin, bool trusts_compressed) {
    uint64_t size = 0;
    memcpy(&size, fatbin + FATBIN_MAGIC_SIZE, sizeof size);
    Images images = {fatbin + FATBIN_MAGIC_SIZE + sizeof size, size};
    Image image;
    const char *callee = NULL;
    bool has_machine_code = false;
    for (const unsigned char *body = NULL; !callee && (body = next_image(&images, &image));) {
        has_machine_code |= image.kind == IMAGE_OF_MACHINE_CODE;
        if (image.kind == IMAGE_OF_MACHINE_CODE && !image.compressed_size)
            callee = callee_in_cubin(body, image.size);
        else if (image.flags & IMAGE_FOR_DEBUGGING)
            callee = "a debug build, which nvcc compresses";
        else if (image.kind == IMAGE_OF_MACHINE_CODE && !trusts_compressed)
            callee = "compressed code in a program that has not started our runtime";
    }
    return has_machine_code || size == 0 ? callee : "a fatbin without machine code";
}

const char *reason_for_stack(const void *code, bool trusts_compressed) {
    if (code && starts_with(code, WRAPPER_MAGIC))
        code = ((const FatbinWrapper *)code)->image;
    if (!code)
        return NULL;
    /* starts_with stops at the magic's first zero. */
    if (starts_with(code, FATBIN_MAGIC))
        return callee_in_fatbin(code, trusts_compressed);
    /* A bare cubin has no size but what its headers say. */
    return starts_with(code, ELFMAG) ? callee_in_cubin(code, SIZE_MAX) : callee_in_ptx(code);
}
