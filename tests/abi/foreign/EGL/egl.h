/* Just enough of EGL for NVIDIA's interop headers to compile. */
typedef int EGLint;
