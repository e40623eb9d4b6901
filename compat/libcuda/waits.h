/* The front's side of CUDART_LITE_WAIT. */
#ifndef LIBCUDA_WAITS_H
#define LIBCUDA_WAITS_H

/* The first step of a call that may wait for the device. It lets staged copies launch, and makes
   the current context sleep if the setting asks for that. */
void prepare_to_wait(void);

#endif
