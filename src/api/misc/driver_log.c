/* The driver's log of errors. */
#include "api/forward.h"

FORWARD(cudaLogsRegisterCallback, NEEDS_CONTEXT, cuLogsRegisterCallback,
        (cudaLogsCallback_t, function, CUlogsCallback), (void *, data),
        (cudaLogsCallbackHandle *, handle))

FORWARD(cudaLogsUnregisterCallback, NEEDS_CONTEXT, cuLogsUnregisterCallback,
        (cudaLogsCallbackHandle, handle))

FORWARD(cudaLogsCurrent, NEEDS_CONTEXT, cuLogsCurrent, (cudaLogIterator *, position),
        (unsigned int, flags))

FORWARD(cudaLogsDumpToFile, NEEDS_CONTEXT, cuLogsDumpToFile, (cudaLogIterator *, position),
        (const char *, path), (unsigned int, flags))

FORWARD(cudaLogsDumpToMemory, NEEDS_CONTEXT, cuLogsDumpToMemory, (cudaLogIterator *, position),
        (char *, buffer), (size_t *, size), (unsigned int, flags))
