/* The libraries that must match the host's kernel module, and so stay out of an image. */
#ifndef IMAGE_DRIVER_LIBRARIES_H
#define IMAGE_DRIVER_LIBRARIES_H

/* Returns the capability for which NVIDIA's container toolkit mounts this library, or NULL if it is
   not the driver's. */
const char *capability_for(const char *path);

#endif
