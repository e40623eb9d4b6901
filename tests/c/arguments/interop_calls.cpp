// External memory, semaphores and graphics. Those get no real resource, which takes another API.
#include "every_call.h"
#include "kernels.h"

extern "C" cudaError_t __cudaLaunchKernel(cudaKernel_t, dim3, dim3, void **, size_t, cudaStream_t);

namespace {

int exported_memory(size_t size) {
    CUmemAllocationProp recipe = {};
    CUmemGenericAllocationHandle allocation = 0;
    int file = -1;
    recipe.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    recipe.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    recipe.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
    MUST(DRIVER(cuMemCreate)(&allocation, size, &recipe, 0));
    MUST(DRIVER(cuMemExportToShareableHandle)(&file, allocation, recipe.requestedHandleTypes, 0));
    return file;
}

void external_memory_calls(const Visitor &visit) {
    cudaExternalMemoryHandleDesc handle = {};
    cudaExternalMemoryBufferDesc range = {};
    cudaExternalMemoryMipmappedArrayDesc image = {};
    cudaExternalMemory_t memory = nullptr;
    cudaMipmappedArray_t mipmap = nullptr;
    void *buffer = nullptr;
    handle.type = cudaExternalMemoryHandleTypeOpaqueFd;
    handle.size = range.size = 2 * MiB;
    handle.handle.fd = exported_memory(handle.size);
    image.formatDesc = BYTE_4;
    image.extent = {64, 32, 0};
    image.numLevels = 2;
    CALL(cudaImportExternalMemory, &memory, &handle);
    CALL(cudaExternalMemoryGetMappedBuffer, &buffer, memory, &range);
    CALL(cudaExternalMemoryGetMappedMipmappedArray, &mipmap, memory, &image);
    CALL(cudaDestroyExternalMemory, memory);
}

// Sets of no semaphores, which need no other API.
void semaphore_calls(const Props &props, const Visitor &visit) {
    const cudaExternalSemaphoreHandleDesc handle = {};
    cudaExternalSemaphore_t semaphore = nullptr;
    const cudaExternalSemaphoreSignalParams signal = {};
    const cudaExternalSemaphoreWaitParams wait = {};
    cudaExternalSemaphoreSignalNodeParams signals = {&semaphore, &signal, 0};
    cudaExternalSemaphoreWaitNodeParams waits = {&semaphore, &wait, 0};
    cudaGraphNode_t signalling = props.node;
    cudaGraphNode_t waiting = props.node;
    CALL(cudaImportExternalSemaphore, &semaphore, &handle);
    CALL(cudaSignalExternalSemaphoresAsync, &semaphore, &signal, 0, props.stream);
    CALL(cudaWaitExternalSemaphoresAsync, &semaphore, &wait, 0, props.stream);
    CALL(cudaGraphAddExternalSemaphoresSignalNode, &signalling, props.graph, nullptr, 0, &signals);
    CALL(cudaGraphAddExternalSemaphoresWaitNode, &waiting, props.graph, nullptr, 0, &waits);
    CALL(cudaGraphExternalSemaphoresSignalNodeSetParams, signalling, &signals);
    CALL(cudaGraphExternalSemaphoresWaitNodeSetParams, waiting, &waits);
    CALL(cudaGraphExecExternalSemaphoresSignalNodeSetParams, props.exec, signalling, &signals);
    CALL(cudaGraphExecExternalSemaphoresWaitNodeSetParams, props.exec, waiting, &waits);
    CALL(cudaGraphExternalSemaphoresSignalNodeGetParams, signalling, &signals);
    CALL(cudaGraphExternalSemaphoresWaitNodeGetParams, waiting, &waits);
    CALL(cudaDestroyExternalSemaphore, semaphore);
}

void graphics_calls(const Props &props, const Visitor &visit) {
    cudaGraphicsResource_t resource = nullptr;
    cudaMipmappedArray_t mipmap = nullptr;
    cudaArray_t array = nullptr;
    void *memory = nullptr;
    size_t size = 0;
    unsigned count = 0;
    int device = 0;
    CALL(cudaGraphicsMapResources, 0, &resource, props.stream);
    CALL(cudaGraphicsUnmapResources, 0, &resource, props.stream);
    CALL(cudaGraphicsResourceGetMappedMipmappedArray, &mipmap, resource);
    CALL(cudaGraphicsResourceGetMappedPointer, &memory, &size, resource);
    CALL(cudaGraphicsResourceSetMapFlags, resource, 0);
    CALL(cudaGraphicsSubResourceGetMappedArray, &array, resource, 0, 0);
    CALL(cudaGraphicsUnregisterResource, resource);
    CALL(cudaGLGetDevices, &count, &device, 1, cudaGLDeviceListAll);
    CALL(cudaGLSetGLDevice, 0);
    CALL(cudaGLRegisterBufferObject, 1);
    CALL(cudaGLSetBufferObjectMapFlags, 1, 0);
    CALL(cudaGLMapBufferObject, &memory, 1);
    CALL(cudaGLMapBufferObjectAsync, &memory, 1, props.stream);
    CALL(cudaGLUnmapBufferObject, 1);
    CALL(cudaGLUnmapBufferObjectAsync, 1, props.stream);
    CALL(cudaGLUnregisterBufferObject, 1);
    CALL(cudaGraphicsGLRegisterBuffer, &resource, 1, 0);
    CALL(cudaGraphicsGLRegisterImage, &resource, 1, 0xde1, 0);
    CALL(cudaGraphicsVDPAURegisterOutputSurface, &resource, 1, 0);
    CALL(cudaGraphicsVDPAURegisterVideoSurface, &resource, 1, 0);
    CALL(cudaVDPAUGetDevice, &device, 1, nullptr);
    CALL(cudaVDPAUSetVDPAUDevice, 0, 1, nullptr);
}

void egl_calls(const Props &props, const Visitor &visit) {
    cudaEglStreamConnection connection = nullptr;
    cudaGraphicsResource_t resource = nullptr;
    cudaStream_t stream = props.stream;
    cudaEvent_t event = nullptr;
    cudaEglFrame frame = {};
    CALL(cudaEGLStreamConsumerConnect, &connection, nullptr);
    CALL(cudaEGLStreamConsumerConnectWithFlags, &connection, nullptr, 0);
    CALL(cudaEGLStreamConsumerAcquireFrame, &connection, &resource, &stream, 0);
    CALL(cudaEGLStreamConsumerReleaseFrame, &connection, resource, &stream);
    CALL(cudaEGLStreamConsumerDisconnect, &connection);
    CALL(cudaEGLStreamProducerConnect, &connection, nullptr, 8, 8);
    CALL(cudaEGLStreamProducerPresentFrame, &connection, frame, &stream);
    CALL(cudaEGLStreamProducerReturnFrame, &connection, &frame, &stream);
    CALL(cudaEGLStreamProducerDisconnect, &connection);
    CALL(cudaEventCreateFromEGLSync, &event, nullptr, 0);
    CALL(cudaGraphicsEGLRegisterImage, &resource, nullptr, 0);
    CALL(cudaGraphicsResourceGetMappedEglFrame, &frame, resource, 0, 0);
}

void every_interop_call(const Props &props, const Visitor &visit) {
    cudaKernel_t kernel = nullptr;
    MUST(cudaGetKernel(&kernel, empty_kernel));
    CALL(__cudaLaunchKernel, kernel, 1, 1, nullptr, 0, props.stream);
    CALL(cudaMemcpyArrayToArray, new_array(BYTE_4, {8, 8, 0}), 0, 0, new_array(BYTE_4, {8, 8, 0}),
         0, 0, 32, cudaMemcpyDeviceToDevice);
    external_memory_calls(visit);
    semaphore_calls(props, visit);
    graphics_calls(props, visit);
    egl_calls(props, visit);
}

} // namespace

CASE(interop, NEEDS_GPU) {
    sweep(every_interop_call);
}
