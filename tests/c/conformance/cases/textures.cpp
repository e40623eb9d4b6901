// Texture and surface objects.
#include "fixtures.h"
#include "kernels.h"

#include <cstring>

static cudaResourceDesc over(cudaArray_t array) {
    cudaResourceDesc resource = {};
    resource.res.array.array = array;
    return resource;
}

// For each read and filter mode: the result, or the driver's flags and the mode that is read back.
static void see_modes(const std::string &title, const cudaResourceDesc &resource,
                      const cudaResourceViewDesc *view = nullptr) {
    std::string line = title + ":";
    for (int mode = 0; mode < 6; mode++) {
        cudaTextureDesc sampling = {};
        cudaTextureObject_t texture = 0;
        CUDA_TEXTURE_DESC held = {};
        sampling.readMode = static_cast<cudaTextureReadMode>(mode / 3);
        sampling.filterMode = static_cast<cudaTextureFilterMode>(mode % 3 == 1);
        sampling.mipmapFilterMode = static_cast<cudaTextureFilterMode>(mode % 3 == 2);
        sampling.normalizedCoords = resource.resType == cudaResourceTypeMipmappedArray;
        const int result = cudaCreateTextureObject(&texture, &resource, &sampling, view);
        line += listed(result);
        if (result != 0)
            continue;
        MUST(DRIVER(cuTexObjectGetTextureDesc)(&held, texture));
        MUST(cudaGetTextureObjectTextureDesc(&sampling, texture));
        line += "(" + listed(held.flags, sampling.readMode).substr(1) + ")";
    }
    heading(line);
}

CASE(texture_read_modes, NEEDS_GPU) {
    cudaResourceDesc linear = {};
    linear.resType = cudaResourceTypeLinear;
    linear.res.linear = {device_memory(4 * KiB), BYTE_4, 4 * KiB};
    for (const cudaChannelFormatDesc &format : all_formats()) {
        see_modes(described(format), over(new_array(format, {16, 16, 0})));
        linear.res.linear.desc = format;
        see_modes("  linear", linear);
    }
    cudaResourceDesc mipmapped = {};
    mipmapped.resType = cudaResourceTypeMipmappedArray;
    MUST(cudaMallocMipmappedArray(&mipmapped.res.mipmap.mipmap, &BYTE_4, {16, 16, 0}, 2, 0));
    see_modes("mipmap", mipmapped);
    const cudaChannelFormatDesc words[] = {{32, 0, 0, 0, cudaChannelFormatKindUnsigned},
                                           {32, 32, 32, 32, cudaChannelFormatKindUnsigned}};
    for (const auto format :
         {cudaResViewFormatNone, cudaResViewFormatUnsignedChar4, cudaResViewFormatFloat1,
          cudaResViewFormatHalf2, cudaResViewFormatUnsignedBlockCompressed3}) {
        const bool compressed = format == cudaResViewFormatUnsignedBlockCompressed3;
        cudaResourceViewDesc view = {};
        view.format = format;
        view.width = view.height = compressed ? 64 : 16;
        see_modes("view" + listed(format), over(new_array(words[compressed], {16, 16, 0})), &view);
    }
}

CASE(texture_descriptions, NEEDS_GPU) {
    cudaTextureObject_t texture = 0;
    cudaResourceDesc resource = over(new_array(BYTE_4, {16, 16, 0}));
    cudaTextureDesc sampling = {{cudaAddressModeWrap, cudaAddressModeMirror, cudaAddressModeBorder},
                                cudaFilterModeLinear,
                                cudaReadModeNormalizedFloat,
                                1,
                                {1, 2, 3, 4},
                                1,
                                8,
                                cudaFilterModeLinear,
                                0.5F,
                                1,
                                2,
                                1,
                                1};
    cudaResourceViewDesc view;
    memset(&view, 0xee, sizeof view);
    zero_through(view, view.lastLayer);
    view.format = cudaResViewFormatUnsignedChar4;
    view.width = view.height = 16;
    SEE(cudaCreateTextureObject(&texture, &resource, &sampling, &view));
    zero_after(view, view.lastLayer);
    SEE(cudaCreateTextureObject(&texture, &resource, &sampling, &view));
    const cudaTextureDesc given = sampling;
    memset(&sampling, 0xee, sizeof sampling);
    memset(&view, 0xee, sizeof view);
    SEE(cudaGetTextureObjectTextureDesc(&sampling, texture));
    SEE(cudaGetTextureObjectResourceViewDesc(&view, texture));
    VALUE(checksum(&sampling, sizeof sampling) == checksum(&given, sizeof given));
#if CUDART_VERSION >= 13000
    heading(
        listed(view.format, view.width, view.height, view.depth, view.lastLayer, view.reserved[0]));
#else
    heading(listed(view.format, view.width, view.height, view.depth, view.lastLayer));
#endif
    SEE(cudaCreateTextureObject(nullptr, &resource, &sampling, nullptr));
    SEE(cudaCreateTextureObject(&texture, nullptr, &sampling, nullptr));
    SEE(cudaCreateTextureObject(&texture, &resource, nullptr, nullptr));
    SEE(cudaGetTextureObjectTextureDesc(&sampling, 0));
    SEE(cudaGetTextureObjectResourceDesc(&resource, 0));
    SEE(cudaDestroyTextureObject(0));
    SEE(cudaDestroySurfaceObject(0));

    sampling = {};
    for (int type = 0; type < 5; type++) {
        cudaResourceDesc asked = {};
        cudaSurfaceObject_t surface = 0;
        asked.resType = static_cast<cudaResourceType>(type);
        if (type == cudaResourceTypeLinear)
            asked.res.linear = {device_memory(4 * KiB), FLOAT_4, 4 * KiB};
        if (type == cudaResourceTypePitch2D)
            asked.res.pitch2D = {device_memory(4 * KiB), FLOAT_4, 3, 5, 512};
        VALUE(type);
        SEE(cudaCreateSurfaceObject(&surface, &asked));
#if CUDART_VERSION >= 13000
        asked.flags = 1;
        SEE(cudaCreateTextureObject(&texture, &asked, &sampling, nullptr));
        asked.flags = 0;
#endif
        SEE(cudaCreateTextureObject(&texture, &asked, &sampling, nullptr));
        memset(&resource, 0xee, sizeof resource);
        SEE(cudaGetTextureObjectResourceDesc(&resource, texture));
        const auto &found = resource.res.pitch2D;
        std::string fields = listed(resource.resType, found.devPtr == asked.res.pitch2D.devPtr,
                                    found.width, found.height, found.pitchInBytes);
#if CUDART_VERSION >= 13000
        fields += listed(resource.flags);
#endif
        heading(fields);
    }
}

CASE(texture_views, NEEDS_GPU) {
    cudaResourceDesc resource = {};
    cudaResourceViewDesc view = {};
    cudaTextureDesc sampling = {};
    sampling.addressMode[0] = cudaAddressModeMirror;
    sampling.addressMode[1] = cudaAddressModeBorder;
    sampling.borderColor[2] = 0.5F;
    sampling.filterMode = cudaFilterModeLinear;
    sampling.readMode = cudaReadModeNormalizedFloat;
    sampling.sRGB = sampling.normalizedCoords = sampling.disableTrilinearOptimization = 1;
    sampling.maxAnisotropy = 4;
    cudaTextureObject_t texture = 0;
    resource.res.array.array = new_array(BYTE_4, {16, 8, 0});
    view.format = cudaResViewFormatUnsignedChar4;
    view.width = 16;
    view.height = 8;
    MUST(cudaCreateTextureObject(&texture, &resource, &sampling, &view));
    memset(&view, 0xee, sizeof view);
    SEE(cudaGetTextureObjectResourceViewDesc(&view, texture));
    heading(listed(view.format, view.width, view.height, checksum(&view, sizeof view)));
    SEE(cudaGetTextureObjectResourceViewDesc(nullptr, texture));
    cudaTextureDesc told;
    memset(&told, 0xee, sizeof told);
    SEE(cudaGetTextureObjectTextureDesc(&told, texture));
    VALUE(checksum(&told, sizeof told) == checksum(&sampling, sizeof sampling));
}

CASE(surface_then_texture, NEEDS_GPU) {
    const cudaResourceDesc resource = over(new_array(BYTE_4, {4, 4, 0}, cudaArraySurfaceLoadStore));
    cudaResourceDesc told = {};
    cudaSurfaceObject_t surface = 0;
    SEE(cudaCreateSurfaceObject(&surface, &resource));
    SEE(cudaGetSurfaceObjectResourceDesc(&told, surface));
    VALUE(told.res.array.array == resource.res.array.array);
    for (int x = 0; x < 2; x++) {
        int y = 1;
        unsigned value = x ? 0xff0000ffU : 0x00ff0000U;
        void *arguments[] = {&surface, &x, &y, &value};
        SEE(cudaLaunchKernel(paint_kernel, 1, 1, arguments, 0, nullptr));
    }
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture = 0;
    sampling.filterMode = cudaFilterModeLinear;
    sampling.readMode = cudaReadModeNormalizedFloat;
    SEE(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    auto *out = reinterpret_cast<float *>(pinned_memory(4 * sizeof(float)));
    float at[] = {1.25F, 1.5F};
    void *arguments[] = {&out, &texture, &at[0], &at[1]};
    SEE(cudaLaunchKernel(sample_kernel, 1, 1, arguments, 0, nullptr));
    MUST(cudaDeviceSynchronize());
    heading(listed(out[0] * 100, out[1] * 100, out[2] * 100, out[3] * 100));
}
