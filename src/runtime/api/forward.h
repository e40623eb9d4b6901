/* Defines the entry points that only pass their arguments on. Parameters are listed as
   parameters.h describes. */
#ifndef API_FORWARD_H
#define API_FORWARD_H

#include "runtime/api/variants.h"

/* Defines `name`, which gets what it `needs` and calls the driver's `function`. */
#define FORWARD(name, needs, function, ...)                                 \
    cudaError_t name(DECLARATIONS(__VA_ARGS__)) {                           \
        LOGGED(name, NAMES_OF(__VA_ARGS__));                                \
        RETURN_WITH(needs, driver.function(DRIVER_ARGUMENTS(__VA_ARGS__))); \
    }

#define FORWARD_WITH_PTSZ(name, name_ptsz, needs, function, ...) \
    FORWARD(name, needs, function, __VA_ARGS__)                  \
    DEFINE_PTSZ(name, name_ptsz, __VA_ARGS__)

/* Defines `name` as another name for one of the runtime's own functions. */
#define SYNONYM(name, function, ...)              \
    cudaError_t name(DECLARATIONS(__VA_ARGS__)) { \
        LOGGED(name, NAMES_OF(__VA_ARGS__));      \
        return function(NAMES_OF(__VA_ARGS__));   \
    }

#endif
