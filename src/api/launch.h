/* What launches and occupancy queries share. */
#ifndef API_LAUNCH_H
#define API_LAUNCH_H

#include "api/entry.h"

/* The driver takes a CUkernel wherever these calls take a CUfunction. */
static inline Status enter_with_kernel(const void *entry, CUfunction *function) {
    TRY(enter_context());
    return kernel_for_entry(entry, (CUkernel *)function);
}

Status to_driver_launch(const cudaLaunchConfig_t *config, CUlaunchConfig *launch);

#endif
