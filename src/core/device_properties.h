#ifndef CORE_DEVICE_PROPERTIES_H
#define CORE_DEVICE_PROPERTIES_H

#include "driver/driver.h"

/* Fills a zeroed struct from the driver's attributes. */
Status read_device_properties(CUdevice device, struct cudaDeviceProp *properties);

#endif
