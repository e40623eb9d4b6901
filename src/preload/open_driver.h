#ifndef PRELOAD_OPEN_DRIVER_H
#define PRELOAD_OPEN_DRIVER_H

/* Returns NULL if no driver is loaded. */
void *open_loaded_driver(void);
/* Returns NULL if the front is off, or cannot serve this driver. */
void *open_front(void *driver, int mode);

#endif
