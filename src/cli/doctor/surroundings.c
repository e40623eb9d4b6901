#include "cli/doctor/surroundings.h"

#include "cli/quoting.h"
#include "cli/text.h"
#include "cudart_lite.h"
#include "os/sandbox.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CONTROL_NODE "/dev/nvidiactl"
#define MEMORY_NODE "/dev/nvidia-uvm"

const char *suspect_for_waiting(void) {
    const char *named = getenv("CUDA_MPS_PIPE_DIRECTORY");
    const char *folder = named ? named : "/tmp/nvidia-mps";
    if (access(named ? folder : format("%s/control", folder), F_OK) != 0)
        return NULL;
    return format(
        "MPS seems to be in use, since %s exists. Its server keeps a client waiting while another "
        "user's are connected, and refuses it "
        "if it has failed; see the logs of nvidia-cuda-mps-control",
        printable(folder));
}

/* A cgroup can forbid a node whose mode allows it, so it is really opened. */
static const char *why_unusable(const char *node) {
    const int file = open(node, O_RDWR | O_CLOEXEC | O_NONBLOCK);
    if (file >= 0) {
        close(file);
        return NULL;
    }
    if (errno != ENOENT)
        return format("%s cannot be opened (%s); check its owner and mode, and that the container "
                      "or service may use it",
                      node, strerror(errno));
    return format("%s is missing, which nvidia-smi does not need but CUDA does; pass it into the "
                  "container too, or on the host run "
                  "nvidia-modprobe -u -c 0",
                  node);
}

/* Without the control node there is no kernel driver at all, or it is reached another way, as on
 * WSL2. */
const char *suspect_for_failed_start(int error) {
    const bool has_nodes = access(CONTROL_NODE, F_OK) == 0;
    const char *node = has_nodes ? why_unusable(CONTROL_NODE) : NULL;
    if (has_nodes && !node)
        node = why_unusable(MEMORY_NODE);
    if (node)
        return node;
    if (error >= cudaErrorMpsConnectionFailed && error <= cudaErrorMpsClientTerminated)
        return suspect_for_waiting();
    return error == cudaErrorOperatingSystem && may_be_sandboxed()
               ? "a seccomp filter is on, and may refuse a call that the driver needs; try once "
                 "without it"
               : NULL;
}
