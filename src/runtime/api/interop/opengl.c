/* OpenGL. */
#include "runtime/api/forward.h"
#include "runtime/primary.h"

cudaError_t cudaGLGetDevices(unsigned int *count, int *devices, unsigned int capacity,
                             enum cudaGLDeviceList list) {
    LOGGED(cudaGLGetDevices, count, devices, capacity, list);
    CHECK(runtime_init());
    REQUIRE(list >= cudaGLDeviceListAll && list <= cudaGLDeviceListNextFrame);
    return finish(driver.cuGLGetDevices_v6050(count, devices, capacity, list));
}

FORWARD(cudaGraphicsGLRegisterBuffer, NEEDS_CONTEXT, cuGraphicsGLRegisterBuffer_v3000,
        (struct cudaGraphicsResource **, resource), (unsigned int, buffer), (unsigned int, flags))

FORWARD(cudaGraphicsGLRegisterImage, NEEDS_CONTEXT, cuGraphicsGLRegisterImage_v3000,
        (struct cudaGraphicsResource **, resource), (unsigned int, image), (unsigned int, target),
        (unsigned int, flags))

/* Fails only if OpenGL's library is missing, or no OpenGL context is current. */
static Status check_opengl_is_current(void) {
    unsigned count = 0;
    int device = 0;
    const Status status = driver.cuGLGetDevices_v6050(&count, &device, 1, cudaGLDeviceListAll);
    return status == CUDA_ERROR_OPERATING_SYSTEM || status == CUDA_ERROR_INVALID_GRAPHICS_CONTEXT
               ? status
               : cudaSuccess;
}

/* Any context can share with OpenGL, so this only chooses the device. */
cudaError_t cudaGLSetGLDevice(int device) {
    LOGGED(cudaGLSetGLDevice, device);
    CHECK(runtime_init());
    CHECK(primary_check_inactive(device));
    CHECK(check_opengl_is_current() == 0 ? cudaSuccess : cudaErrorDevicesUnavailable);
    return cudaSetDevice(device);
}

FORWARD(cudaGLRegisterBufferObject, NEEDS_CONTEXT, cuGLRegisterBufferObject_v2000,
        (unsigned int, buffer))

cudaError_t cudaGLUnregisterBufferObject(unsigned int buffer) {
    LOGGED(cudaGLUnregisterBufferObject, buffer);
    CHECK(enter_context());
    const Status status = driver.cuGLUnregisterBufferObject_v2000(buffer);
    /* NVIDIA's runtime reports a missing OpenGL context before an unknown buffer. */
    CHECK(status == CUDA_ERROR_INVALID_VALUE ? check_opengl_is_current() : status);
    return finish(status);
}

FORWARD(cudaGLSetBufferObjectMapFlags, NEEDS_CONTEXT, cuGLSetBufferObjectMapFlags_v2030,
        (unsigned int, buffer), (unsigned int, flags))

cudaError_t cudaGLMapBufferObject(void **memory, unsigned int buffer) {
    LOGGED(cudaGLMapBufferObject, memory, buffer);
    size_t size = 0;
    CHECK(enter_context());
    return finish(driver.cuGLMapBufferObject_v3020(memory, &size, buffer));
}

cudaError_t cudaGLMapBufferObjectAsync(void **memory, unsigned int buffer, cudaStream_t stream) {
    LOGGED(cudaGLMapBufferObjectAsync, memory, buffer, stream);
    size_t size = 0;
    CHECK(enter_context());
    return finish(driver.cuGLMapBufferObjectAsync_v3020(memory, &size, buffer, stream));
}

FORWARD(cudaGLUnmapBufferObject, NEEDS_CONTEXT, cuGLUnmapBufferObject_v2000, (unsigned int, buffer))

FORWARD(cudaGLUnmapBufferObjectAsync, NEEDS_CONTEXT, cuGLUnmapBufferObjectAsync_v2030,
        (unsigned int, buffer), (cudaStream_t, stream))
