/* Converts between the runtime's function attributes and the driver's. */
#ifndef CONVERT_FUNCTION_ATTRIBUTES_H
#define CONVERT_FUNCTION_ATTRIBUTES_H

#include "driver/driver.h"

CUfunction_attribute to_driver_attribute(enum cudaFuncAttribute attribute);
Status read_function_attributes(CUfunction function, struct cudaFuncAttributes *attributes);

#endif
