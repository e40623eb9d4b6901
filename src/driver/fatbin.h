/* The layout of a fatbin, which holds the same code for several architectures. */
#ifndef DRIVER_FATBIN_H
#define DRIVER_FATBIN_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A 64-bit size follows it, and then the images. */
#define FATBIN_MAGIC "\x50\xed\x55\xba\x01\x00\x10\x00"

/* What nvcc registers. */
#define WRAPPER_MAGIC "\xb1\x43\x62\x46"
typedef struct {
    int magic, version;
    const void *image;
} FatbinWrapper;

enum {
    FATBIN_MAGIC_SIZE = sizeof FATBIN_MAGIC - 1,
    IMAGE_OF_PTX = 1,
    IMAGE_OF_MACHINE_CODE = 2,
    IMAGE_FOR_DEBUGGING = 2 /* in `flags`, after nvcc -G */
};

typedef struct {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t size;
    uint32_t compressed_size, unused;
    uint16_t isa_minor, isa_major;
    uint32_t capability, name_offset, name_size;
    uint64_t flags;
} Image;

typedef struct {
    const unsigned char *at;
    size_t left;
} Images;

/* Fills `image`, and returns its body. Returns NULL after the last one that is whole. */
static inline const unsigned char *next_image(Images *images, Image *image) {
    if (images->left < sizeof *image)
        return NULL;
    memcpy(image, images->at, sizeof *image);
    if (image->header_size < sizeof *image || image->header_size > images->left ||
        image->size > images->left - image->header_size)
        return NULL;
    const unsigned char *body = images->at + image->header_size;
    *images = (Images){body + image->size, images->left - image->header_size - image->size};
    return body;
}

#endif
