/* Just enough of OpenGL for NVIDIA's interop headers to compile. */
typedef unsigned int GLuint;
typedef unsigned int GLenum;
