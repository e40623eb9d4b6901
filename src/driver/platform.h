/* Set-ups in which the driver treats host memory or graphs differently. */
#ifndef DRIVER_PLATFORM_H
#define DRIVER_PLATFORM_H

#include <stdbool.h>

bool uses_host_page_tables(int device);
bool is_shared_by_mps(int device);
bool is_on_wsl(void);
bool is_in_confidential_machine(void);

#endif
