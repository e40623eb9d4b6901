/* The runtime describes every plane of an EGL frame; the driver describes the first. */
#ifndef API_EGL_FRAME_H
#define API_EGL_FRAME_H

#include "driver/driver.h"

Status to_driver_frame(const cudaEglFrame *from, DriverEglFrame *to);
Status from_driver_frame(const DriverEglFrame *from, cudaEglFrame *to);

#endif
