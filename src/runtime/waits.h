/* The runtime's side of CUDART_LITE_WAIT: the program's own waits, and its view of the flags. */
#ifndef RUNTIME_WAITS_H
#define RUNTIME_WAITS_H

#include "driver/driver.h"

/* Each calls the driver's synchronise function, and counts the wait if the setting made it
   sleep. */
Status wait_for_stream(CUstream stream);
Status wait_for_event(CUevent event);
Status wait_for_context(void);

/* True if the current context's blocking flag is from the setting, and not from the program. */
bool setting_makes_context_sleep(void);
/* Call it after the program has set the flags of the current context, which is a primary one. */
void reapply_wait_setting(int device);

#endif
