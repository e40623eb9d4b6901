/* Under the launcher, a program keeps the runtime version that it shipped with. */
#ifndef RUNTIME_VERSION_H
#define RUNTIME_VERSION_H

/* What cudaRuntimeGetVersion reports. */
int reported_version(void);
/* The version that we follow where minor versions differ. */
int followed_version(void);

#endif
