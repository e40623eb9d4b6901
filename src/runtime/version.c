#include "runtime/version.h"

#include "driver/driver.h"
#include "driver/replaced_runtime.h"

static int replaced_version(void) {
    return cudartLiteReplacedVersion ? cudartLiteReplacedVersion(&driver) : REPLACED_NOTHING;
}

int reported_version(void) {
    const int replaced = replaced_version();
    if (replaced != REPLACED_UNKNOWN && replaced != REPLACED_NOTHING)
        return replaced;
    /* Programs refuse a runtime newer than the driver, or pass its version to the driver. */
    const int of_driver = driver_peek_version();
    if (of_driver < FIRST_OF_MAJOR)
        return FIRST_OF_MAJOR;
    return of_driver < CUDART_VERSION ? of_driver : CUDART_VERSION;
}

int followed_version(void) {
    const int replaced = replaced_version();
    return replaced >= FIRST_OF_MAJOR ? replaced : FOLLOWED_VERSION;
}
