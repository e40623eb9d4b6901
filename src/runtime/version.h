/* Under the launcher, a program keeps the runtime version that it shipped with. */
#ifndef RUNTIME_VERSION_H
#define RUNTIME_VERSION_H

/* What cudaRuntimeGetVersion reports. */
int reported_version(void);
/* The version whose driver signatures cudaGetDriverEntryPoint returns, if the driver has them. */
int entry_point_version(void);

#endif
