/* The front's side of CUDART_LITE_WAIT. */
#ifndef FRONT_WAITS_H
#define FRONT_WAITS_H

#include "driver/driver.h"

/* Makes the current context sleep, if the setting asks for that. */
void apply_wait_setting(void);
/* The same after a call that made a context current, if it succeeded. Returns its result. */
CUresult then_apply_wait_setting(CUresult result);

#endif
