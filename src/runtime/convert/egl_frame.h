/* The runtime describes every plane of an EGL frame; the driver describes the first. */
#ifndef CONVERT_EGL_FRAME_H
#define CONVERT_EGL_FRAME_H

#include "driver/driver.h"

Status to_driver_frame(const cudaEglFrame *from, DriverEglFrame *to);
Status from_driver_frame(const DriverEglFrame *from, cudaEglFrame *to);

#endif
