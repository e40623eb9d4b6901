/* The order in which a thread that has chosen no device tries them. */
#ifndef RUNTIME_DEVICE_ORDER_H
#define RUNTIME_DEVICE_ORDER_H

#include "runtime/runtime.h"

/* An empty list restores the default, which is every device by ordinal. */
Status set_device_order(const int *devices, int count);
/* Returns -1 past the end. */
int device_by_rank(int rank);

#endif
