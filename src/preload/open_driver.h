#ifndef PRELOAD_OPEN_DRIVER_H
#define PRELOAD_OPEN_DRIVER_H

/* Returns a handle of the front, or of the driver alone if the front is off or cannot serve it.
   Returns NULL if no driver is loaded. */
void *open_loaded_driver(void);

#endif
