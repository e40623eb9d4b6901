#include "runtime/convert/channel_format.h"

#include <string.h>

enum {
    ANY = 0,
    COMPRESSED_EDGE = 4
};

typedef struct {
    unsigned char kind, bits;
    unsigned char channels;         /* ANY means 1, 2 or 4 */
    unsigned char compressed_bytes; /* of a block; 0 if the format is not compressed */
    unsigned char format;
} Format;

#define FORMAT(kind, ...) {cudaChannelFormatKind##kind, __VA_ARGS__}

static const Format FORMATS[] = {
    FORMAT(Unsigned, 8, ANY, 0, CU_AD_FORMAT_UNSIGNED_INT8),
    FORMAT(Unsigned, 16, ANY, 0, CU_AD_FORMAT_UNSIGNED_INT16),
    FORMAT(Unsigned, 32, ANY, 0, CU_AD_FORMAT_UNSIGNED_INT32),
    FORMAT(Signed, 8, ANY, 0, CU_AD_FORMAT_SIGNED_INT8),
    FORMAT(Signed, 16, ANY, 0, CU_AD_FORMAT_SIGNED_INT16),
    FORMAT(Signed, 32, ANY, 0, CU_AD_FORMAT_SIGNED_INT32),
    FORMAT(Float, 16, ANY, 0, CU_AD_FORMAT_HALF),
    FORMAT(Float, 32, ANY, 0, CU_AD_FORMAT_FLOAT),
    FORMAT(NV12, 8, 3, 0, CU_AD_FORMAT_NV12),
    FORMAT(UnsignedNormalized8X1, 8, 1, 0, CU_AD_FORMAT_UNORM_INT8X1),
    FORMAT(UnsignedNormalized8X2, 8, 2, 0, CU_AD_FORMAT_UNORM_INT8X2),
    FORMAT(UnsignedNormalized8X4, 8, 4, 0, CU_AD_FORMAT_UNORM_INT8X4),
    FORMAT(UnsignedNormalized16X1, 16, 1, 0, CU_AD_FORMAT_UNORM_INT16X1),
    FORMAT(UnsignedNormalized16X2, 16, 2, 0, CU_AD_FORMAT_UNORM_INT16X2),
    FORMAT(UnsignedNormalized16X4, 16, 4, 0, CU_AD_FORMAT_UNORM_INT16X4),
    FORMAT(SignedNormalized8X1, 8, 1, 0, CU_AD_FORMAT_SNORM_INT8X1),
    FORMAT(SignedNormalized8X2, 8, 2, 0, CU_AD_FORMAT_SNORM_INT8X2),
    FORMAT(SignedNormalized8X4, 8, 4, 0, CU_AD_FORMAT_SNORM_INT8X4),
    FORMAT(SignedNormalized16X1, 16, 1, 0, CU_AD_FORMAT_SNORM_INT16X1),
    FORMAT(SignedNormalized16X2, 16, 2, 0, CU_AD_FORMAT_SNORM_INT16X2),
    FORMAT(SignedNormalized16X4, 16, 4, 0, CU_AD_FORMAT_SNORM_INT16X4),
    FORMAT(UnsignedNormalized1010102, 10, 4, 0, CU_AD_FORMAT_UNORM_INT_101010_2),
    FORMAT(UnsignedBlockCompressed1, 8, 4, 8, CU_AD_FORMAT_BC1_UNORM),
    FORMAT(UnsignedBlockCompressed1SRGB, 8, 4, 8, CU_AD_FORMAT_BC1_UNORM_SRGB),
    FORMAT(UnsignedBlockCompressed2, 8, 4, 16, CU_AD_FORMAT_BC2_UNORM),
    FORMAT(UnsignedBlockCompressed2SRGB, 8, 4, 16, CU_AD_FORMAT_BC2_UNORM_SRGB),
    FORMAT(UnsignedBlockCompressed3, 8, 4, 16, CU_AD_FORMAT_BC3_UNORM),
    FORMAT(UnsignedBlockCompressed3SRGB, 8, 4, 16, CU_AD_FORMAT_BC3_UNORM_SRGB),
    FORMAT(UnsignedBlockCompressed7, 8, 4, 16, CU_AD_FORMAT_BC7_UNORM),
    FORMAT(UnsignedBlockCompressed7SRGB, 8, 4, 16, CU_AD_FORMAT_BC7_UNORM_SRGB),
    FORMAT(UnsignedBlockCompressed4, 8, 1, 8, CU_AD_FORMAT_BC4_UNORM),
    FORMAT(SignedBlockCompressed4, 8, 1, 8, CU_AD_FORMAT_BC4_SNORM),
    FORMAT(UnsignedBlockCompressed5, 8, 2, 16, CU_AD_FORMAT_BC5_UNORM),
    FORMAT(SignedBlockCompressed5, 8, 2, 16, CU_AD_FORMAT_BC5_SNORM),
    FORMAT(UnsignedBlockCompressed6H, 16, 3, 16, CU_AD_FORMAT_BC6H_UF16),
    FORMAT(SignedBlockCompressed6H, 16, 3, 16, CU_AD_FORMAT_BC6H_SF16),
    /* The driver headers of 13.0 have no names for these. */
    FORMAT(Unsigned8Packed422, 8, 4, 0, 0x51),
    FORMAT(Unsigned8Packed444, 8, 4, 0, 0x52),
    FORMAT(Unsigned8SemiPlanar420, 8, 3, 0, 0x53),
    FORMAT(Unsigned16SemiPlanar420, 16, 3, 0, 0x54),
    FORMAT(Unsigned8SemiPlanar422, 8, 3, 0, 0x55),
    FORMAT(Unsigned16SemiPlanar422, 16, 3, 0, 0x56),
    FORMAT(Unsigned8SemiPlanar444, 8, 3, 0, 0x57),
    FORMAT(Unsigned16SemiPlanar444, 16, 3, 0, 0x58),
    FORMAT(Unsigned8Planar420, 8, 3, 0, 0x59),
    FORMAT(Unsigned16Planar420, 16, 3, 0, 0x5a),
    FORMAT(Unsigned8Planar422, 8, 3, 0, 0x5b),
    FORMAT(Unsigned16Planar422, 16, 3, 0, 0x5c),
    FORMAT(Unsigned8Planar444, 8, 3, 0, 0x5d),
    FORMAT(Unsigned16Planar444, 16, 3, 0, 0x5e),
};
static const Format *const FORMATS_END = FORMATS + sizeof FORMATS / sizeof *FORMATS;

static struct cudaChannelFormatDesc describe(const Format *entry, unsigned channels) {
    const int bits = entry->bits;
    const int fourth = entry->kind == cudaChannelFormatKindUnsignedNormalized1010102 ? 2 : bits;
    return (struct cudaChannelFormatDesc){bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
                                          channels > 3 ? fourth : 0,
                                          (enum cudaChannelFormatKind)entry->kind};
}

static bool allows(const Format *entry, unsigned channels) {
    return entry->channels == ANY ? channels != 3 : channels == entry->channels;
}

Status to_driver_format(const struct cudaChannelFormatDesc *description, CUarray_format *format,
                        unsigned *channels) {
    if (!description)
        return cudaErrorInvalidValue;
    *channels = 1U + (description->y != 0) + (description->z != 0) + (description->w != 0);
    for (const Format *entry = FORMATS; entry < FORMATS_END; entry++) {
        const struct cudaChannelFormatDesc expected = describe(entry, *channels);
        if (allows(entry, *channels) && memcmp(description, &expected, sizeof expected) == 0) {
            *format = (CUarray_format)entry->format;
            return cudaSuccess;
        }
    }
    return cudaErrorInvalidChannelDescriptor;
}

static const Format *find_format(CUarray_format format) {
    const Format *entry = FORMATS;
    while (entry < FORMATS_END && entry->format != format)
        entry++;
    return entry < FORMATS_END ? entry : NULL;
}

Status from_driver_format(CUarray_format format, unsigned channels,
                          struct cudaChannelFormatDesc *description) {
    const Format *entry = find_format(format);
    if (!entry)
        return cudaErrorInvalidChannelDescriptor;
    *description = describe(entry, channels);
    return cudaSuccess;
}

Status describe_array(const struct cudaChannelFormatDesc *description, struct cudaExtent extent,
                      unsigned flags, CUDA_ARRAY3D_DESCRIPTOR *array) {
    *array = (CUDA_ARRAY3D_DESCRIPTOR){
        .Width = extent.width, .Height = extent.height, .Depth = extent.depth, .Flags = flags};
    return to_driver_format(description, &array->Format, &array->NumChannels);
}

Status array_layout(cudaArray_const_t array, ArrayLayout *layout) {
    CUDA_ARRAY3D_DESCRIPTOR found;
    TRY(driver.cuArray3DGetDescriptor(&found, (CUarray)array));
    const Format *entry = find_format(found.Format);
    if (!entry)
        return cudaErrorInvalidChannelDescriptor;
    const struct cudaChannelFormatDesc bits = describe(entry, found.NumChannels);
    const size_t element_bytes = (size_t)(bits.x + bits.y + bits.z + bits.w) / 8;
    layout->block_edge = entry->compressed_bytes ? COMPRESSED_EDGE : 1;
    layout->block_bytes = entry->compressed_bytes ? entry->compressed_bytes : element_bytes;
    layout->row_bytes = blocks_for(found.Width, layout) * layout->block_bytes;
    return cudaSuccess;
}
