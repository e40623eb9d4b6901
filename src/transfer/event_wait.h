#ifndef TRANSFER_EVENT_WAIT_H
#define TRANSFER_EVENT_WAIT_H

#include "driver/driver.h"

/* Waits until work queued on the stream now could start. Its context must be current. */
Status wait_for_earlier_work(CUstream stream);

#endif
