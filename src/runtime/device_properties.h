/* Fills cudaDeviceProp from the driver's attributes. */
#ifndef RUNTIME_DEVICE_PROPERTIES_H
#define RUNTIME_DEVICE_PROPERTIES_H

#include "driver/driver.h"
#include "runtime/attribute_fields.h"

#define PROPERTY(field, attribute) \
    ATTRIBUTE_FIELD(struct cudaDeviceProp, field, CU_DEVICE_ATTRIBUTE_##attribute)

Status read_property_fields(CUdevice device, struct cudaDeviceProp *properties,
                            const AttributeField *fields, size_t count);
Status read_device_properties(CUdevice device, struct cudaDeviceProp *properties);

/* Each major defines these for the fields that it alone has: those that are read once, and those
   that can change while a program runs. */
Status read_major_properties(CUdevice device, struct cudaDeviceProp *properties);
Status read_changing_properties(CUdevice device, struct cudaDeviceProp *properties);

#endif
