// OpenGL and EGL, without a display.
#include "fixtures.h"
#include "interop.h"

#include <dlfcn.h>

namespace {

constexpr int EGL_NONE = 0x3038;
constexpr unsigned GL_ARRAY_BUFFER = 0x8892, GL_TEXTURE_2D = 0xde1, GL_RGBA = 0x1908,
                   GL_UNSIGNED_BYTE = 0x1401;

// Calls any function of EGL or OpenGL whose arguments and result fit in registers.
template <typename... Arguments> void *call(const char *name, Arguments... arguments) {
    static void *const loader = dlopen("libEGL.so.1", RTLD_NOW);
    if (!loader)
        skip_case("no EGL");
    void *function =
        reinterpret_cast<void *(*)(const char *)>(dlsym(loader, "eglGetProcAddress"))(name);
    if (!function)
        skip_case("EGL lacks a function");
    return reinterpret_cast<void *(*)(Arguments...)>(function)(arguments...);
}

void *open_display() {
    constexpr int PLATFORM_DEVICE = 0x313f;
    void *device = nullptr;
    int count = 0;
    int version = 0;
    call("eglQueryDevicesEXT", 1, &device, &count);
    if (count == 0)
        skip_case("no EGL device");
    void *display = call("eglGetPlatformDisplayEXT", PLATFORM_DEVICE, device, nullptr);
    call("eglInitialize", display, &version, &version);
    return display;
}

void *start_opengl(void *display) {
    constexpr int OPENGL_API = 0x30a2;
    call("eglBindAPI", OPENGL_API);
    void *context = call("eglCreateContext", display, nullptr, nullptr, &EGL_NONE);
    MUST(!context);
    call("eglMakeCurrent", display, nullptr, nullptr, context);
    return context;
}

unsigned new_buffer(const Bytes &bytes) {
    constexpr unsigned DYNAMIC_DRAW = 0x88e8;
    unsigned buffer = 0;
    call("glGenBuffers", 1, &buffer);
    call("glBindBuffer", GL_ARRAY_BUFFER, buffer);
    call("glBufferData", GL_ARRAY_BUFFER, bytes.size(), bytes.data(), DYNAMIC_DRAW);
    return buffer;
}

unsigned new_texture(const Bytes &bytes) {
    constexpr unsigned RGBA8 = 0x8058;
    unsigned texture = 0;
    call("glGenTextures", 1, &texture);
    call("glBindTexture", GL_TEXTURE_2D, texture);
    call("glTexStorage2D", GL_TEXTURE_2D, 1, RGBA8, 16, 16);
    call("glTexSubImage2D", GL_TEXTURE_2D, 0, 0, 0, 16, 16, GL_RGBA, GL_UNSIGNED_BYTE,
         bytes.data());
    return texture;
}

void see_frame(const EglFrame &frame) {
    heading("frame" + listed(frame.plane_count, frame.is_pitched, frame.colour_format));
    for (unsigned i = 0; i < frame.plane_count && i < 3; i++) {
        const EglPlane &plane = frame.planes[i];
        const cudaPitchedPtr &rows = frame.pitched[i];
        heading(listed(plane.width, plane.height, plane.depth, plane.pitch, plane.channels) + ", " +
                described(plane.format) +
                (frame.is_pitched ? "," + listed(rows.pitch, rows.xsize, rows.ysize) : ""));
    }
}

} // namespace

CASE(opengl, NEEDS_GPU) {
    cudaGraphicsResource_t resource = nullptr;
    unsigned count = 7;
    int device = -7;
    SEE(cudaGLGetDevices(&count, &device, 1, 1));
    void *display = open_display();
    void *context = start_opengl(display);
    SEE(cudaGLGetDevices(&count, &device, 1, 1));
    SEE(cudaGLGetDevices(&count, &device, 1, 9));
    heading(listed(count, device, primary_state()));
    SEE(cudaGLSetGLDevice(1));
    SEE(cudaGLSetGLDevice(0));
    VALUE(primary_state());

    void *memory = nullptr;
    size_t size = 0;
    Bytes bytes = pattern(KiB, 1);
    SEE(cudaGraphicsGLRegisterBuffer(&resource, 99, 0));
    SEE(cudaGraphicsGLRegisterBuffer(&resource, new_buffer(bytes), 0));
    SEE(cudaGraphicsResourceGetMappedPointer(&memory, &size, resource));
    SEE(cudaGraphicsResourceSetMapFlags(resource, 9));
    SEE(cudaGraphicsResourceSetMapFlags(resource, cudaGraphicsMapFlagsNone));
    SEE(cudaGraphicsMapResources(1, &resource, nullptr));
    SEE(cudaGraphicsMapResources(1, &resource, nullptr));
    SEE(cudaGraphicsResourceGetMappedPointer(&memory, &size, resource));
    VALUE(read_back(memory, size) == bytes);
    write_to(memory, pattern(KiB, 2));
    SEE(cudaGraphicsUnmapResources(1, &resource, nullptr));
    SEE(cudaGraphicsUnmapResources(1, &resource, nullptr));
    call("glGetBufferSubData", GL_ARRAY_BUFFER, size_t{0}, bytes.size(), bytes.data());
    VALUE(bytes == pattern(KiB, 2));
    SEE(cudaGraphicsUnregisterResource(resource));

    const unsigned buffer = new_buffer(pattern(KiB, 3));
    SEE(cudaGLRegisterBufferObject(buffer));
    SEE(cudaGLSetBufferObjectMapFlags(buffer, 1));
    SEE(cudaGLMapBufferObject(&memory, buffer));
    VALUE(read_back(memory, KiB) == pattern(KiB, 3));
    SEE(cudaGLUnmapBufferObject(buffer));
    SEE(cudaGLMapBufferObjectAsync(&memory, buffer, nullptr));
    SEE(cudaGLUnmapBufferObjectAsync(buffer, nullptr));
    SEE(cudaGLUnregisterBufferObject(buffer));

    cudaArray_t array = nullptr;
    cudaMipmappedArray_t mipmap = nullptr;
    const unsigned texture = new_texture(pattern(KiB, 4));
    SEE(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D, 0));
    SEE(cudaGraphicsMapResources(1, &resource, nullptr));
    SEE(cudaGraphicsResourceGetMappedMipmappedArray(&mipmap, resource));
    SEE(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0));
    SEE(cudaMemcpy2DFromArray(bytes.data(), 64, array, 0, 0, 64, 16, cudaMemcpyDeviceToHost));
    VALUE(bytes == pattern(KiB, 4));
    SEE(cudaGraphicsUnmapResources(1, &resource, nullptr));

    constexpr int EGL_GL_TEXTURE_2D = 0x30b1, EGL_SYNC_FENCE = 0x30f9;
    cudaEvent_t event = nullptr;
    void *image = call("eglCreateImageKHR", display, context, EGL_GL_TEXTURE_2D, uintptr_t{texture},
                       &EGL_NONE);
    SEE(cudaGraphicsEGLRegisterImage(&resource, image, 0));
    SEE(cudaEventCreateFromEGLSync(
        &event, call("eglCreateSyncKHR", display, EGL_SYNC_FENCE, &EGL_NONE), 0));
}

CASE(egl_streams, NEEDS_GPU) {
    constexpr int EGL_STREAM_FIFO_LENGTH = 0x31fc;
    constexpr unsigned WIDTH = 64, HEIGHT = 32, PITCH = 512;
    void *display = open_display();
    // Colour format and planes: 4:2:0, 4:2:2 and 4:4:4, planar and not; RGBA; a 10-bit one.
    const unsigned formats[][2] = {{0, 3},  {1, 2},  {2, 3}, {3, 2},
                                   {10, 3}, {11, 2}, {6, 1}, {23, 2}};
    for (const auto &[colour_format, plane_count] : formats) {
        const int attributes[] = {EGL_STREAM_FIFO_LENGTH, 2, EGL_NONE};
        void *egl_stream = call("eglCreateStreamKHR", display, attributes);
        void *consumer = nullptr;
        void *producer = nullptr;
        cudaStream_t stream = new_stream();
        if (plane_count == 3)
            SEE(cudaEGLStreamConsumerConnect(&consumer, egl_stream));
        else
            SEE(cudaEGLStreamConsumerConnectWithFlags(&consumer, egl_stream, 1));
        SEE(cudaEGLStreamProducerConnect(&producer, egl_stream, WIDTH, HEIGHT));
        EglFrame frame = {};
        frame.plane_count = plane_count;
        frame.is_pitched = 1;
        frame.colour_format = colour_format;
        frame.planes[0] = {
            WIDTH, HEIGHT, 1, PITCH, plane_count == 1 ? 4U : 1U, plane_count == 1 ? BYTE_4 : BYTE_1,
            {}};
        frame.planes[0].format.x = colour_format == 23 ? 16 : 8;
        for (unsigned i = 0; i < plane_count; i++) {
            frame.pitched[i] = {device_memory(2 * MiB), PITCH, WIDTH, HEIGHT};
            write_to(frame.pitched[i].ptr, pattern(KiB, i));
        }
        int presented = -1;
        SEE(presented = cudaEGLStreamProducerPresentFrame(&producer, frame, &stream));
        if (presented == 0) {
            cudaGraphicsResource_t resource = nullptr;
            frame = {};
            SEE(cudaEGLStreamConsumerAcquireFrame(&consumer, &resource, &stream, 1000000));
            SEE(cudaGraphicsResourceGetMappedEglFrame(&frame, resource, 0, 0));
            see_frame(frame);
            if (frame.is_pitched)
                VALUE(read_back(frame.pitched[0].ptr, WIDTH) == pattern(WIDTH, 0));
            SEE(cudaEGLStreamConsumerReleaseFrame(&consumer, resource, &stream));
            frame = {};
            SEE(cudaEGLStreamProducerReturnFrame(&producer, &frame, &stream));
            see_frame(frame);
        }
        SEE(cudaEGLStreamProducerDisconnect(&producer));
        SEE(cudaEGLStreamConsumerDisconnect(&consumer));
    }
}

CASE(choosing_a_started_device_for_opengl, PORTABLE) {
    MUST(cudaInitDevice(0, 0, 0));
    SEE(cudaGLSetGLDevice(0));
    VALUE(current_context() != nullptr);
    MUST(cudaSetDevice(0));
    SEE(cudaGLSetGLDevice(0));
}

CASE(choosing_a_device_without_opengl, NEEDS_GPU) {
    SEE(cudaGLSetGLDevice(0));
    VALUE(primary_state());
}
