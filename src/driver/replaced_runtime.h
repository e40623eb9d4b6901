/* What the launcher's preload library can tell about the runtime that the program shipped with.
   Without the launcher these functions are null. `asker` is any address in the calling runtime. */
#ifndef DRIVER_REPLACED_RUNTIME_H
#define DRIVER_REPLACED_RUNTIME_H

enum {
    REPLACED_NOTHING = -1, /* the program was linked to the asker on purpose */
    REPLACED_UNKNOWN = 0
};

#define FROM_PRELOAD __attribute__((weak, visibility("default")))

/* Returns what its cudaRuntimeGetVersion reports, or one of the values above. */
FROM_PRELOAD int cudartLiteReplacedVersion(const void *asker);
/* Opens the driver that its RPATH or RUNPATH leads to. Returns NULL if there is none. */
FROM_PRELOAD void *cudartLiteOpenDriverOfReplaced(const void *asker);

#endif
