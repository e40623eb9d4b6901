/* What around the process could keep the driver from starting. */
#ifndef DOCTOR_SURROUNDINGS_H
#define DOCTOR_SURROUNDINGS_H

/* These return a cause with its cure, or NULL. */
const char *suspect_for_failed_start(int error);
const char *suspect_for_waiting(void);

#endif
