/* Defines the entry points that only pass their arguments on. Parameters are listed as
   parameters.h describes. */
#ifndef API_FORWARD_H
#define API_FORWARD_H

#include "runtime/api/variants.h"

/* Describes one entry point. Its parameters' names follow it in memory. */
typedef struct __attribute__((packed)) {
    ArgumentKinds kinds;
    unsigned short id;
    unsigned short function; /* its offset in struct Driver */
    unsigned char needs;
} Forwarder;

/* Takes each of the entry point's arguments as a Word. */
INTERNAL cudaError_t forward(const Forwarder *row, const void *caller, ...);

/* Defines `name`, which gets what it `needs` and calls the driver's `function`. To stay small, all
   such entry points share one body. The assertion makes the compiler check the arguments' types. */
#define FORWARD(name, needs, function, ...)                                                        \
    cudaError_t name(DECLARATIONS(__VA_ARGS__)) {                                                  \
        _Static_assert(sizeof(driver.function(DRIVER_ARGUMENTS(__VA_ARGS__))), #name);             \
        REQUIRE_KNOWN_KINDS(KINDS(NAMES_OF(__VA_ARGS__)));                                         \
        static const struct {                                                                      \
            Forwarder start;                                                                       \
            char names[sizeof AS_TEXT(NAMES_OF(__VA_ARGS__))];                                     \
        } row __attribute__((aligned(1))) = {                                                      \
            {KINDS(NAMES_OF(__VA_ARGS__)), ID_OF(name), offsetof(struct Driver, function), needs}, \
            AS_TEXT(NAMES_OF(__VA_ARGS__))};                                                       \
        return forward(&row.start, __builtin_return_address(0), WORDS_OF(__VA_ARGS__));            \
    }

/* The same for a call made in inner loops. It has a body of its own, which is faster. */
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
