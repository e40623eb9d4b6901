// Arrays, mipmaps and their formats.
#include "fixtures.h"

#include <cstring>

// The result, then what the driver and the runtime each say of the array.
static std::string try_array(const cudaChannelFormatDesc &format, cudaExtent extent,
                             unsigned flags) {
    auto *array = untouched<cudaArray_t>();
    const int result = cudaMalloc3DArray(&array, &format, extent, flags);
    if (result != 0)
        return listed(result) + (array ? " untouched" : "");
    CUDA_ARRAY3D_DESCRIPTOR held = {};
    cudaChannelFormatDesc told = {};
    MUST(DRIVER(cuArray3DGetDescriptor)(&held, reinterpret_cast<CUarray>(array)));
    const int info = cudaArrayGetInfo(&told, &extent, &flags, array);
    MUST(cudaFreeArray(array));
    return " 0: driver" + listed(held.Format, held.NumChannels) + ", info" +
           listed(info, extent.width, extent.height, extent.depth, flags) + ", " + described(told);
}

CASE(array_formats, PORTABLE) {
    const int shapes[][4] = {{8, 0, 0, 0},  {8, 8, 0, 0},    {8, 8, 8, 0},     {8, 8, 8, 8},
                             {16, 0, 0, 0}, {16, 16, 0, 0},  {16, 16, 16, 0},  {16, 16, 16, 16},
                             {32, 0, 0, 0}, {32, 32, 32, 0}, {32, 32, 32, 32}, {64, 0, 0, 0},
                             {8, 16, 0, 0}, {8, 0, 8, 0},    {8, 0, 0, 8},     {8, 8, 0, 8},
                             {0, 0, 0, 0},  {10, 10, 10, 2}, {10, 10, 10, 10}};
    for (int kind = -1; kind <= 31; kind++) {
        std::string refusals;
        for (const auto &bits : shapes) {
            const cudaChannelFormatDesc format = cudaCreateChannelDesc(
                bits[0], bits[1], bits[2], bits[3], static_cast<cudaChannelFormatKind>(kind));
            const std::string outcome = try_array(format, {16, 16, 0}, 0);
            if (outcome.rfind(" 0:", 0) == 0)
                heading(described(format) + " ->" + outcome);
            else
                refusals += outcome;
        }
        heading("kind" + listed(kind) + " refusals" + refusals);
    }
}

CASE(array_shapes, PORTABLE) {
    const cudaExtent extents[] = {{0, 0, 0}, {0, 4, 0}, {4, 0, 0}, {4, 4, 0},  {4, 0, 6},
                                  {4, 4, 1}, {4, 4, 6}, {4, 8, 6}, {4, 4, 12}, {MiB, 4, 0}};
    for (const unsigned flags : {0U, 1U, 2U, 4U, 5U, 8U, 0x20U, 0x40U, 0x80U, 0x100U, 0x1000U}) {
        std::string arrays;
        std::string flat;
        std::string mipmaps;
        for (const cudaExtent &extent : extents) {
            auto *array = untouched<cudaArray_t>();
            auto *mipmap = untouched<cudaMipmappedArray_t>();
            const std::string outcome = try_array(BYTE_4, extent, flags);
            arrays += outcome.substr(0, outcome.find(':'));
            flat += listed(cudaMallocArray(&array, &BYTE_4, extent.width, extent.height, flags));
            flat += array == untouched<cudaArray_t>() ? "u" : (array ? "" : "n");
            mipmaps += listed(cudaMallocMipmappedArray(&mipmap, &BYTE_4, extent, 2, flags));
            mipmaps += mipmap == untouched<cudaMipmappedArray_t>() ? "u" : (mipmap ? "" : "n");
        }
        heading("flags" + listed(flags) + ": 3D" + arrays + ", 2D" + flat + ", mipmaps" + mipmaps);
    }
}

CASE(array_queries, NEEDS_GPU) {
    cudaArray_t array = nullptr;
    cudaMipmappedArray_t mipmap = nullptr;
    cudaChannelFormatDesc format = BYTE_1;
    cudaExtent extent = {7, 7, 7};
    unsigned flags = 7;
    SEE(cudaMallocArray(nullptr, &BYTE_4, 4, 4, 0));
    SEE(cudaMallocArray(&array, nullptr, 4, 4, 0));
    SEE(cudaMalloc3DArray(&array, nullptr, {4, 4, 0}, 0));
    SEE(cudaMallocMipmappedArray(nullptr, &BYTE_4, {4, 4, 0}, 1, 0));
    SEE(cudaFreeArray(nullptr));
    SEE(cudaFreeMipmappedArray(nullptr));
    SEE(cudaArrayGetInfo(&format, &extent, &flags, nullptr));
    heading(described(format) + listed(extent.width, flags));
    SEE(cudaGetChannelDesc(&format, nullptr));
    SEE(cudaGetChannelDesc(nullptr, new_array(BYTE_4, {4, 4, 0})));
    for (const unsigned levels : {0U, 3U, 99U}) {
        SEE(cudaMallocMipmappedArray(&mipmap, &FLOAT_4, {16, 8, 0}, levels, 0));
        SEE(cudaGetMipmappedArrayLevel(&array, mipmap, 0));
        SEE(cudaGetMipmappedArrayLevel(&array, mipmap, 2));
        SEE(cudaGetMipmappedArrayLevel(&array, mipmap, 5));
    }
    SEE(cudaGetMipmappedArrayLevel(&array, mipmap, 1));
    SEE(cudaGetMipmappedArrayLevel(nullptr, mipmap, 1));
    SEE(cudaArrayGetInfo(&format, &extent, &flags, array));
    heading(described(format) + listed(extent.width, extent.height, extent.depth, flags));
    SEE(cudaArrayGetPlane(&array, array, 1));

    cudaArraySparseProperties sparse;
    cudaArrayMemoryRequirements needs;
    const auto see_filled = [](auto &result, const char *text, Call call) {
        memset(&result, 0xee, sizeof result);
        see_call(text, call);
        LOCAL(checksum(&result, sizeof result));
    };
    for (const unsigned how : {0U, unsigned{cudaArraySparse}, unsigned{cudaArrayDeferredMapping}}) {
        array = new_array(BYTE_4, {512, 512, 0}, how);
        MUST(cudaMallocMipmappedArray(&mipmap, &BYTE_4, {512, 512, 0}, 4, how));
        see_filled(sparse, "array, sparse",
                   [&] { return cudaArrayGetSparseProperties(&sparse, array); });
        see_filled(sparse, "mipmap, sparse",
                   [&] { return cudaMipmappedArrayGetSparseProperties(&sparse, mipmap); });
        see_filled(needs, "array, needs",
                   [&] { return cudaArrayGetMemoryRequirements(&needs, array, 0); });
        see_filled(needs, "mipmap, needs",
                   [&] { return cudaMipmappedArrayGetMemoryRequirements(&needs, mipmap, 0); });
    }
    SEE(cudaArrayGetSparseProperties(nullptr, array));
    SEE(cudaArrayGetMemoryRequirements(nullptr, array, 0));
    SEE(cudaArrayGetMemoryRequirements(&needs, array, 1));
    size_t width = 0;
    SEE(cudaDeviceGetTexture1DLinearMaxWidth(&width, &FLOAT_4, 0));
    LOCAL(width);
    SEE(cudaDeviceGetTexture1DLinearMaxWidth(&width, &FLOAT_4, 1));
    SEE(cudaDeviceGetTexture1DLinearMaxWidth(&width, nullptr, 0));
    SEE(cudaDeviceGetTexture1DLinearMaxWidth(nullptr, &FLOAT_4, 0));
}
