/* What launches and occupancy queries share. */
#ifndef API_LAUNCH_H
#define API_LAUNCH_H

#include "api/kernel_rules.h"

Status to_driver_launch(const cudaLaunchConfig_t *config, CUlaunchConfig *launch);

#endif
