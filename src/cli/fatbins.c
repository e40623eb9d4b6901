#include "cli/fatbins.h"

#include "driver/fatbin.h"
#include "preload/runtime_name.h"

enum {
    FOR_ONE_ARCHITECTURE = 1 << 20,
    FOR_ONE_FAMILY = 1 << 21,
    /* Libraries with more may have separate fatbins for each architecture. */
    MOST_THAT_ALL_MUST_FIT = 32,
    LARGEST_COMPRESSED_LINK_IMAGE = 2048
};

/* PTX 9.0 came with CUDA 13.0. In CUDA 12 the numbers are one apart from PTX 8.6 on. */
static int driver_for_ptx(const Image *image) {
    const int minor = image->isa_minor + (image->isa_major == 8 && image->isa_minor >= 6);
    return (image->isa_major + 4) * 1000 + minor * 10;
}

static bool suits_architecture(const Image *image, int capability) {
    const int built = (int)image->capability;
    if (image->flags & FOR_ONE_ARCHITECTURE)
        return built == capability;
    const bool any_family = image->kind == IMAGE_OF_PTX && !(image->flags & FOR_ONE_FAMILY);
    return built <= capability && (any_family || built / 10 == capability / 10);
}

/* nvcc's link step adds an image with no code, perhaps for another architecture. */
static bool has_code(const Image *image, const unsigned char *body) {
    return image->kind == IMAGE_OF_PTX ||
           (image->kind == IMAGE_OF_MACHINE_CODE &&
            (image->compressed_size || memmem(body, image->size, ".text.", strlen(".text."))));
}

static void add_name(List *names, const Image *image) {
    const char *name =
        format("%s_%u%s", image->kind == IMAGE_OF_PTX ? "compute" : "sm", image->capability,
               image->flags & FOR_ONE_ARCHITECTURE ? "a"
               : image->flags & FOR_ONE_FAMILY     ? "f"
                                                   : "");
    if (!contains(names, name))
        append(names, name);
}

static KernelFit read_images(Images images, Target target) {
    KernelFit fit = {0};
    Image image;
    for (const unsigned char *body = NULL; (body = next_image(&images, &image));) {
        if (has_code(&image, body)) {
            const bool too_new =
                image.kind == IMAGE_OF_PTX && driver_for_ptx(&image) > target.driver_version;
            const bool suits = suits_architecture(&image, target.capability);
            add_name(&fit.built_for, &image);
            fit.fits |= suits && !too_new;
            fit.ptx_needs = suits && too_new ? driver_for_ptx(&image) : fit.ptx_needs;
        }
    }
    return fit;
}

typedef struct {
    KernelFit unfit;
    size_t count, fitting;
} Tally;

static void count_in(Tally *tally, Images images, Target target) {
    const KernelFit one = read_images(images, target);
    tally->count += one.built_for.count > 0;
    tally->fitting += one.fits;
    for (size_t i = 0; !one.fits && i < one.built_for.count; i++)
        if (!contains(&tally->unfit.built_for, one.built_for.items[i]))
            append(&tally->unfit.built_for, one.built_for.items[i]);
    if (one.ptx_needs && !one.fits)
        tally->unfit.ptx_needs = one.ptx_needs;
}

/* Compressed, the link step's image shows only by being alone in a small fatbin. */
static bool may_be_link_image(Images images) {
    Image image;
    return images.left <= LARGEST_COMPRESSED_LINK_IMAGE && next_image(&images, &image) &&
           images.left == 0 && image.kind == IMAGE_OF_MACHINE_CODE && image.compressed_size;
}

/* Once that is so, the rest of a large library need not be read. */
static bool is_settled(const Tally *tally) {
    return tally->fitting > 0 && tally->count > MOST_THAT_ALL_MUST_FIT;
}

/* The smallest that may be the link step's is left out, unless there is no other. */
KernelFit fit_of_kernels(const ElfFile *file, Target target) {
    const unsigned char *end = file->bytes + file->size;
    Tally tally = {0};
    Images set_aside = {0};
    for (const unsigned char *at = file->bytes;
         at && !is_settled(&tally) &&
         (at = memmem(at, (size_t)(end - at), FATBIN_MAGIC, FATBIN_MAGIC_SIZE));) {
        uint64_t size = 0;
        at += FATBIN_MAGIC_SIZE;
        if ((size_t)(end - at) >= sizeof size)
            memcpy(&size, at, sizeof size);
        if (size == 0 || size > (size_t)(end - at) - sizeof size)
            continue;
        const Images images = {at + sizeof size, size};
        const bool is_smallest =
            may_be_link_image(images) && (!set_aside.at || size < set_aside.left);
        count_in(&tally, is_smallest ? set_aside : images, target);
        set_aside = is_smallest ? images : set_aside;
        at += sizeof size + size;
    }
    if (tally.count == 0)
        count_in(&tally, set_aside, target);
    tally.unfit.fits = tally.fitting == tally.count || is_settled(&tally);
    tally.unfit.has_some_that_fit = tally.fitting > 0;
    return tally.unfit;
}

const char *nvcc_flag_for(Target target) {
    return format("-gencode arch=compute_%d,code=sm_%d", target.capability, target.capability);
}

const char *explain_misfit(KernelFit fit, Target target) {
    const char *built = "";
    for (size_t i = 0; i < fit.built_for.count; i++)
        built = format("%s%s%s", built, i ? ", " : "", fit.built_for.items[i]);
    if (!fit.ptx_needs)
        return format("has kernels built only for %s; rebuild it with nvcc %s", built,
                      nvcc_flag_for(target));
    return format(
        "has kernels built for %s, whose PTX needs a driver for CUDA %d.%d, and this one is "
        "for %d.%d; update the driver, or rebuild it with nvcc %s",
        built, fit.ptx_needs / 1000, fit.ptx_needs % 1000 / 10, target.driver_version / 1000,
        target.driver_version % 1000 / 10, nvcc_flag_for(target));
}

bool is_nvidias_library(const char *path) {
    static const char *const NAMES[] = {"libcublas",   "libcudnn",  "libcufft",    "libcufile",
                                        "libcupti",    "libcurand", "libcusolver", "libcusparse",
                                        "libcutensor", "libnccl",   "libnpp",      "libnvinfer",
                                        "libnvjpeg",   "libnvshmem"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
        if (starts_with(base_name(path), NAMES[i]))
            return true;
    return false;
}
