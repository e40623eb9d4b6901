// Structs that are shorter in CUDA 12 than in 13 or in the driver. Each ends where a page that
// cannot be touched begins, so one byte read or written too many ends the case.
#include "fixtures.h"
#include "kernels.h"
#include "oldest.h"

#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

template <typename T> static T &at_the_edge(int fill = 0) {
    const size_t page = getpagesize();
    char *edge = pageable_memory(2 * page) + page;
    MUST(mprotect(edge, page, PROT_NONE));
    return *static_cast<T *>(memset(edge - sizeof(T), fill, sizeof(T)));
}

// How far a call wrote into a struct that was filled with 0xee.
template <typename T> static size_t written(const T &object) {
    const auto *bytes = reinterpret_cast<const unsigned char *>(&object);
    size_t end = sizeof object;
    while (end > 0 && bytes[end - 1] == 0xee)
        end--;
    return end;
}

CASE(short_outputs, PORTABLE) {
    auto &properties = at_the_edge<cudaDeviceProp>(0xee);
    auto &oldest = at_the_edge<cudaDeviceProp>(0xee);
    SEE(cudaGetDeviceProperties(&properties, 0));
    SEE(oldest_properties(&oldest, 0));
    VALUE(written(properties));
    VALUE(written(oldest));
    VALUE(checksum(&properties, written(oldest)) == checksum(&oldest, written(oldest)));
    SEE(oldest_properties(nullptr, 0));
    SEE(oldest_properties(&oldest, 1));
    int device = -7;
    SEE(cudaChooseDevice(&device, &properties));

    auto &pointer = at_the_edge<cudaPointerAttributes>(0xee);
    SEE(cudaPointerGetAttributes(&pointer, device_memory(16)));
    VALUE(written(pointer));
    auto &function = at_the_edge<cudaFuncAttributes>(0xee);
    SEE(cudaFuncGetAttributes(&function, empty_kernel));
    VALUE(written(function));
}

CASE(short_texture_descriptions, PORTABLE) {
    auto &resource = at_the_edge<cudaResourceDesc>();
    auto &view = at_the_edge<cudaResourceViewDesc>();
    const cudaTextureDesc sampling = {};
    cudaTextureObject_t texture = 0;
    cudaSurfaceObject_t surface = 0;
    resource.res.array.array = new_array(BYTE_4, {16, 16, 0}, cudaArraySurfaceLoadStore);
    view.format = cudaResViewFormatUnsignedChar4;
    view.width = view.height = 16;
    SEE(cudaCreateTextureObject(&texture, &resource, &sampling, &view));
    SEE(cudaCreateSurfaceObject(&surface, &resource));
    memset(&resource, 0xee, sizeof resource);
    memset(&view, 0xee, sizeof view);
    SEE(cudaGetTextureObjectResourceViewDesc(&view, texture));
    SEE(cudaGetTextureObjectResourceViewDesc(nullptr, texture));
    heading(listed(written(view), view.format, view.width, view.height, view.lastLayer));
    SEE(cudaGetTextureObjectResourceDesc(&resource, texture));
    VALUE(written(resource));
    SEE(cudaGetSurfaceObjectResourceDesc(&resource, surface));
}

CASE(short_external_descriptions, NEEDS_GPU) {
    cudaExternalMemory_t memory = nullptr;
    cudaExternalSemaphore_t semaphore = nullptr;
    cudaMipmappedArray_t mipmap = nullptr;
    void *buffer = nullptr;
    auto &image = at_the_edge<cudaExternalMemoryMipmappedArrayDesc>();
    image.formatDesc = BYTE_4;
    SEE(cudaImportExternalMemory(&memory, &at_the_edge<cudaExternalMemoryHandleDesc>()));
    SEE(cudaExternalMemoryGetMappedBuffer(&buffer, memory,
                                          &at_the_edge<cudaExternalMemoryBufferDesc>()));
    SEE(cudaExternalMemoryGetMappedMipmappedArray(&mipmap, memory, &image));
    SEE(cudaImportExternalSemaphore(&semaphore, &at_the_edge<cudaExternalSemaphoreHandleDesc>()));
}
