/* Lets the driver call a program's recapture callback, which takes the runtime's structs. */
#ifndef CONVERT_RECAPTURE_CALLBACK_H
#define CONVERT_RECAPTURE_CALLBACK_H

#include "driver/driver.h"

typedef struct RecaptureListener RecaptureListener;

/* Returns NULL if memory runs out. */
RecaptureListener *find_recapture_listener(const struct cudaGraphRecaptureCallbackData *callback);
/* The callback to give the driver, with a listener as its data. */
RecaptureCallback relay_recapture;

#endif
