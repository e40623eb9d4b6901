#include "hooks/lean.h"

#include <stdlib.h>
#include <unistd.h>

#define QUEUES "CUDA_DEVICE_MAX_CONNECTIONS"

/* setenv would free the old array, which another thread's getenv may be reading. */
void lean_limit_queues(void) {
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **extended = getenv(QUEUES) ? NULL : (char **)calloc(count + 2, sizeof *extended);
    if (!extended)
        return;
    for (size_t i = 0; i < count; i++)
        extended[i] = environ[i];
    extended[count] = QUEUES "=1";
    __atomic_store_n(&environ, extended, __ATOMIC_RELEASE);
}
