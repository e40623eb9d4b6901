/* The program's own waits, which under CUDART_LITE_WAIT sleep until the work is done. Each ends in
   the driver's synchronise, on which pools and errors depend. */
#ifndef TRANSFER_WAITS_H
#define TRANSFER_WAITS_H

#include "driver/driver.h"

Status wait_for_stream(CUstream stream);
Status wait_for_event(CUevent event);
/* For all the work of the current context. */
Status wait_for_context(void);

#endif
