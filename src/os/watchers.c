#include "os/watchers.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool under_compute_sanitizer(void) {
    return secure_getenv("NV_SANITIZER_INJECTION_PORT_BASE") != NULL;
}

bool under_ncu(void) {
    return secure_getenv("NV_NSIGHT_INJECTION_PORT_BASE") != NULL;
}

/* cuda-gdb sets no variable. */
static bool under_debugger(void) {
    static const char FIELD[] = "\nTracerPid:";
    char status[1024] = "";
    const int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const char *field = read(file, status, sizeof status - 1) > 0 ? strstr(status, FIELD) : NULL;
    close(file);
    return field && strtol(field + strlen(FIELD), NULL, 10) != 0;
}

bool driver_errors_are_watched(void) {
    return under_compute_sanitizer() || secure_getenv("CUDA_LOG_FILE") || under_debugger();
}
