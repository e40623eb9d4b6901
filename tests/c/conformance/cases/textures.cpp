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

CASE(texture_read_modes, PORTABLE) {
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

// Without the border's colour, for which NVIDIA's runtime gives what was on its stack.
static void see_sampling(cudaTextureObject_t texture) {
    cudaTextureDesc told;
    memset(&told, 0xee, sizeof told);
    SEE(cudaGetTextureObjectTextureDesc(&told, texture));
    heading("addressing" + listed(told.addressMode[0], told.addressMode[1], told.addressMode[2]) +
            ", reading" + listed(told.filterMode, told.readMode, told.maxAnisotropy) + ", levels" +
            listed(told.mipmapFilterMode, told.mipmapLevelBias, told.minMipmapLevelClamp,
                   told.maxMipmapLevelClamp) +
            ", flags" +
            listed(told.sRGB, told.normalizedCoords, told.disableTrilinearOptimization,
                   told.seamlessCubemap));
}

CASE(texture_sampling, PORTABLE) {
    cudaResourceDesc mipmapped = {};
    mipmapped.resType = cudaResourceTypeMipmappedArray;
    MUST(cudaMallocMipmappedArray(&mipmapped.res.mipmap.mipmap, &BYTE_4, {64, 64, 0}, 6, 0));
    const cudaResourceDesc cube = over(new_array(BYTE_4, {16, 16, 6}, cudaArrayCubemap));
    for (const cudaResourceDesc &resource :
         {over(new_array(BYTE_4, {16, 16, 0})), mipmapped, cube}) {
        for (int flag = 0; flag < 4; flag++) {
            cudaTextureObject_t texture = 0;
            cudaResourceDesc told = {};
            cudaTextureDesc sampling = {};
            sampling.addressMode[1] = cudaAddressModeMirror;
            sampling.addressMode[2] = cudaAddressModeBorder;
            sampling.filterMode = sampling.mipmapFilterMode = cudaFilterModeLinear;
            sampling.readMode = cudaReadModeNormalizedFloat;
            sampling.maxAnisotropy = 8;
            sampling.mipmapLevelBias = 1;
            sampling.minMipmapLevelClamp = 2;
            sampling.maxMipmapLevelClamp = 3;
            sampling.sRGB = flag == 0;
            sampling.normalizedCoords = flag == 1;
            sampling.disableTrilinearOptimization = flag == 2;
            sampling.seamlessCubemap = flag == 3;
            SEE(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
            if (!texture)
                continue;
            see_sampling(texture);
            MUST(cudaGetTextureObjectResourceDesc(&told, texture));
            heading(listed(told.resType, told.res.array.array == resource.res.array.array));
        }
    }
}

CASE(texture_descriptions, PORTABLE) {
    cudaTextureObject_t texture = 0;
    cudaResourceDesc resource = over(new_array(BYTE_4, {16, 16, 0}));
    cudaTextureDesc sampling = {};
    cudaResourceViewDesc view;
    memset(&view, 0xee, sizeof view);
    zero_through(view, view.lastLayer);
    view.format = cudaResViewFormatUnsignedChar4;
    view.width = view.height = 16;
    SEE(cudaCreateTextureObject(&texture, &resource, &sampling, &view));
    zero_after(view, view.lastLayer);
    SEE(cudaCreateTextureObject(&texture, &resource, &sampling, &view));
    memset(&view, 0xee, sizeof view);
    SEE(cudaGetTextureObjectResourceViewDesc(&view, texture));
    SEE(cudaGetTextureObjectResourceViewDesc(nullptr, texture));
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
    sampling.addressMode[0] = cudaAddressModeBorder;
    sampling.borderColor[1] = 1;
    SEE(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    auto *out = reinterpret_cast<float *>(pinned_memory(4 * sizeof(float)));
    float at[] = {0, 1.5F};
    void *arguments[] = {&out, &texture, &at[0], &at[1]};
    for (const float x : {1.25F, -3.0F}) {
        at[0] = x;
        SEE(cudaLaunchKernel(sample_kernel, 1, 1, arguments, 0, nullptr));
        MUST(cudaDeviceSynchronize());
        heading(listed(out[0] * 100, out[1] * 100, out[2] * 100, out[3] * 100));
    }
}
