/* Structs that are translated on their way to the driver, or back. */
#include "driver/hand_typed.h"
#include "fake_unit.h"
#include "unmodelled.h"

static CUDA_KERNEL_NODE_PARAMS kernel_node;

static CUresult set_kernel_node(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *given) {
    TRUE(node == fake(1));
    kernel_node = *given;
    return CUDA_SUCCESS;
}

static CUresult add_kernel_node(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                size_t count, const CUDA_KERNEL_NODE_PARAMS *given) {
    TRUE(graph == fake(2) && dependencies == fake(3) && count == 4);
    return set_kernel_node(*node = fake(1), given);
}

static CUresult update_kernel_node(CUgraphExec exec, CUgraphNode node,
                                   const CUDA_KERNEL_NODE_PARAMS *given) {
    TRUE(exec == fake(2));
    return set_kernel_node(node, given);
}

static CUresult get_kernel_node(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *told) {
    *told = kernel_node;
    return node ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CASE(a_kernel_node_holds_the_function_and_reports_the_stub) {
    Wrapper wrapper = WRAPPER(1);
    static char stub;
    struct cudaKernelNodeParams given = {&stub, {1, 2, 3}, {4, 5, 6}, 0, fake(7), NULL};
    struct cudaKernelNodeParams told = {0};
    cudaGraphNode_t node = NULL;
    cudaFunction_t function = NULL;
    sim_provide("cuGraphAddKernelNode", 12000, (void *)add_kernel_node);
    sim_provide("cuGraphKernelNodeSetParams", 12000, (void *)set_kernel_node);
    sim_provide("cuGraphExecKernelNodeSetParams", 12000, (void *)update_kernel_node);
    sim_provide("cuGraphKernelNodeGetParams", 12000, (void *)get_kernel_node);
    register_kernel(&wrapper, &stub, "kernel");
    OK(cudaGetFuncBySymbol(&function, &stub));
    for (; given.sharedMemBytes < 3; given.sharedMemBytes++) {
        OK(given.sharedMemBytes == 0   ? cudaGraphAddKernelNode(&node, fake(2), fake(3), 4, &given)
           : given.sharedMemBytes == 1 ? cudaGraphKernelNodeSetParams(node, &given)
                                       : cudaGraphExecKernelNodeSetParams(fake(2), node, &given));
        TRUE(kernel_node.func == function && kernel_node.kernelParams == fake(7));
        TRUE(kernel_node.gridDimZ == 3 && kernel_node.blockDimX == 4);
        EQUAL(kernel_node.sharedMemBytes, given.sharedMemBytes);
    }
    EQUAL(cudaGraphKernelNodeGetParams(node, &told), cudaErrorInvalidDeviceFunction);
    OK(cudaGetKernel(&kernel_node.kern, &stub));
    OK(cudaGraphKernelNodeGetParams(node, &told));
    TRUE(told.func == &stub && told.blockDim.z == 6 && told.sharedMemBytes == 2);
}

static __attribute__((noinline)) void soil_the_stack(void) {
    volatile char below[8192];
    for (size_t i = 0; i < sizeof below; i++)
        below[i] = 0x3f;
}

CASE(a_border_colour_is_reported_as_zeros) {
    const struct cudaResourceDesc resource = {
        .resType = cudaResourceTypeLinear,
        .res.linear = {device_memory(4096), {32, 0, 0, 0, cudaChannelFormatKindFloat}, 4096}};
    struct cudaTextureDesc sampling = {.borderColor = {1, 2, 3, 4}};
    cudaTextureObject_t texture = 0;
    OK(cudaCreateTextureObject(&texture, &resource, &sampling, NULL));
    /* The first call binds symbols, which rewrites the stack. */
    for (int call = 0; call < 2; call++) {
        soil_the_stack();
        OK(cudaGetTextureObjectTextureDesc(&sampling, texture));
        for (int channel = 0; channel < 4; channel++)
            TRUE(sampling.borderColor[channel] == 0);
    }
}

static DriverEglFrame egl_frame;

static CUresult present_frame(void *connection, DriverEglFrame frame, CUstream *stream) {
    TRUE(connection == fake(1) && stream == fake(2));
    egl_frame = frame;
    return CUDA_SUCCESS;
}

static CUresult hand_frame_back(void *connection, DriverEglFrame *frame) {
    TRUE(connection == fake(1));
    *frame = egl_frame;
    return CUDA_SUCCESS;
}

CASE(an_egl_frame_gets_its_chroma_planes_back) {
    const struct {
        cudaEglColorFormat format;
        unsigned planes, chroma_width, chroma_height;
    } layouts[] = {{cudaEglColorFormatYUV420Planar, 3, 32, 16},
                   {cudaEglColorFormatYUV422SemiPlanar, 2, 32, 32},
                   {cudaEglColorFormatYUV444Planar, 3, 64, 32}};
    const struct cudaChannelFormatDesc bytes = {8, 0, 0, 0, cudaChannelFormatKindUnsigned};
    sim_provide("cuEGLStreamProducerPresentFrame", 7000, (void *)present_frame);
    sim_provide("cuEGLStreamProducerReturnFrame", 7000, (void *)hand_frame_back);
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        const bool pitched = i > 0;
        cudaEglFrame told;
        cudaEglFrame given = {.planeDesc = {{64, 32, 1, 128, 1, bytes, {0}}},
                              .planeCount = layouts[i].planes,
                              .frameType = pitched ? cudaEglFrameTypePitch : cudaEglFrameTypeArray,
                              .eglColorFormat = layouts[i].format};
        *(pitched ? &given.frame.pPitch[1].ptr : (void **)&given.frame.pArray[1]) = fake(3);
        OK(cudaEGLStreamProducerPresentFrame(fake(1), given, fake(2)));
        TRUE(egl_frame.planes[1] == fake(3) && egl_frame.format == CU_AD_FORMAT_UNSIGNED_INT8);
        OK(cudaEGLStreamProducerReturnFrame(fake(1), &told, NULL));
        TRUE(told.planeDesc[0].width == 64 && told.planeDesc[0].pitch == 128);
        EQUAL(told.planeDesc[1].width, layouts[i].chroma_width);
        EQUAL(told.planeDesc[1].height, layouts[i].chroma_height);
        EQUAL(told.planeDesc[1].channelDesc.y, layouts[i].planes == 2 ? 8 : 0);
        TRUE((pitched ? told.frame.pPitch[1].ptr : (void *)told.frame.pArray[1]) == fake(3));
        given.planeCount = 4;
        EQUAL(cudaEGLStreamProducerPresentFrame(fake(1), given, NULL), cudaErrorInvalidValue);
    }
}

static CUresult import_memory(void *memory, const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *given) {
    return memory != fake(1) || given->size != 5 || given->flags != 1 || given->reserved[0];
}

static CUresult import_semaphore(void *semaphore,
                                 const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *given) {
    return semaphore != fake(1) || given->handle.fd != 6 || given->reserved[0];
}

static CUresult map_buffer(void *buffer, void *memory,
                           const CUDA_EXTERNAL_MEMORY_BUFFER_DESC *given) {
    return buffer != fake(1) || memory != fake(2) || given->offset != 7 || given->size != 8 ||
           given->reserved[0];
}

static CUresult map_mipmap(void *mipmap, void *memory,
                           const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC *given) {
    const CUDA_ARRAY3D_DESCRIPTOR *array = &given->arrayDesc;
    return mipmap != fake(1) || memory != fake(2) || given->offset != 9 || given->numLevels != 3 ||
           array->Height != 5 || array->Format != CU_AD_FORMAT_HALF || array->NumChannels != 2 ||
           array->Flags != 2 || given->reserved[0];
}

/* Each stand-in refuses what it did not expect. */
CASE(external_objects_arrive_with_clean_reserved_words) {
    sim_provide("cuImportExternalMemory", 10000, (void *)import_memory);
    sim_provide("cuImportExternalSemaphore", 10000, (void *)import_semaphore);
    sim_provide("cuExternalMemoryGetMappedBuffer", 10000, (void *)map_buffer);
    sim_provide("cuExternalMemoryGetMappedMipmappedArray", 10000, (void *)map_mipmap);
    OK(cudaImportExternalMemory(
        fake(1), &(struct cudaExternalMemoryHandleDesc){.size = 5, .flags = 1, .reserved = {1}}));
    OK(cudaImportExternalSemaphore(
        fake(1), &(struct cudaExternalSemaphoreHandleDesc){.handle.fd = 6, .reserved = {1}}));
    OK(cudaExternalMemoryGetMappedBuffer(fake(1), fake(2),
                                         &(struct cudaExternalMemoryBufferDesc){7, 8, 0, {1}}));
    const struct cudaExternalMemoryMipmappedArrayDesc image = {
        9, {16, 16, 0, 0, cudaChannelFormatKindFloat}, {4, 5, 0}, 2, 3, {1}};
    OK(cudaExternalMemoryGetMappedMipmappedArray(fake(1), fake(2), &image));
}
