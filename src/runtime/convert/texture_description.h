/* Converts resource and texture descriptions to the driver's, and back. */
#ifndef CONVERT_TEXTURE_DESCRIPTION_H
#define CONVERT_TEXTURE_DESCRIPTION_H

#include "driver/driver.h"

Status to_driver_resource(const struct cudaResourceDesc *from, CUDA_RESOURCE_DESC *to);
Status from_driver_resource(const CUDA_RESOURCE_DESC *from, struct cudaResourceDesc *to);
Status to_driver_texture(const struct cudaTextureDesc *from, const CUDA_RESOURCE_DESC *resource,
                         CUDA_TEXTURE_DESC *to);
Status from_driver_texture(const CUDA_TEXTURE_DESC *from, const CUDA_RESOURCE_DESC *resource,
                           struct cudaTextureDesc *to);

#endif
