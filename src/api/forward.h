/* Defines the entry points that only pass their arguments on. Parameters are listed as
   parameters.h describes. */
#ifndef API_FORWARD_H
#define API_FORWARD_H

#include "api/variants.h"

/* One entry point's row. The rows are packed, since there are so many. */
typedef struct __attribute__((packed)) {
    ArgumentKinds kinds;
    unsigned short id;
    unsigned short function; /* its offset in struct Driver */
    unsigned char needs;
    char parameter_names[];
} Forwarder;

/* Takes each of the entry point's arguments as a Word. */
INTERNAL cudaError_t forward(const Forwarder *row, const void *caller, ...);

/* Defines `name`, which gets what it `needs` and calls the driver's `function`. All such entry
   points share one body, which keeps them small. The assertion makes the compiler check the types.
 */
#define FORWARD(name, needs, function, ...)                                                      \
    cudaError_t name(DECLARATIONS(__VA_ARGS__)) {                                                \
        _Static_assert(sizeof(driver.function(DRIVER_ARGUMENTS(__VA_ARGS__))), #name);           \
        __extension__ static const Forwarder row __attribute__((aligned(1))) = {                 \
            KINDS(NAMES_OF(__VA_ARGS__)), ID_OF(name), offsetof(struct Driver, function), needs, \
            AS_TEXT(NAMES_OF(__VA_ARGS__))};                                                     \
        return forward(&row, __builtin_return_address(0), WORDS_OF(__VA_ARGS__));                \
    }

/* The same for a call that programs make in inner loops. It has a body of its own, which is faster.
 */
#define HOT_FORWARD(name, needs, function, ...)                             \
    cudaError_t name(DECLARATIONS(__VA_ARGS__)) {                           \
        LOGGED(name, NAMES_OF(__VA_ARGS__));                                \
        RETURN_WITH(needs, driver.function(DRIVER_ARGUMENTS(__VA_ARGS__))); \
    }

#define FORWARD_WITH_PTSZ(name, name_ptsz, needs, function, ...) \
    FORWARD(name, needs, function, __VA_ARGS__)                  \
    DEFINE_PTSZ(name, name_ptsz, __VA_ARGS__)
#define HOT_FORWARD_WITH_PTSZ(name, name_ptsz, needs, function, ...) \
    HOT_FORWARD(name, needs, function, __VA_ARGS__)                  \
    DEFINE_PTSZ(name, name_ptsz, __VA_ARGS__)

/* Defines `name` as another name for one of the runtime's own functions. */
#define SYNONYM(name, function, ...)              \
    cudaError_t name(DECLARATIONS(__VA_ARGS__)) { \
        LOGGED(name, NAMES_OF(__VA_ARGS__));      \
        return function(NAMES_OF(__VA_ARGS__));   \
    }

#endif
