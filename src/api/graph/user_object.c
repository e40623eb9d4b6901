/* User objects: host objects that a graph keeps alive. */
#include "api/forward.h"

FORWARD(cudaUserObjectCreate, NEEDS_DRIVER, cuUserObjectCreate, (cudaUserObject_t *, object),
        (void *, data), (cudaHostFn_t, destroy), (unsigned int, references), (unsigned int, flags))

FORWARD(cudaUserObjectRetain, NEEDS_DRIVER, cuUserObjectRetain, (cudaUserObject_t, object),
        (unsigned int, count))

FORWARD(cudaUserObjectRelease, NEEDS_DRIVER, cuUserObjectRelease, (cudaUserObject_t, object),
        (unsigned int, count))

FORWARD(cudaGraphRetainUserObject, NEEDS_DRIVER, cuGraphRetainUserObject, (cudaGraph_t, graph),
        (cudaUserObject_t, object), (unsigned int, count), (unsigned int, flags))

FORWARD(cudaGraphReleaseUserObject, NEEDS_DRIVER, cuGraphReleaseUserObject, (cudaGraph_t, graph),
        (cudaUserObject_t, object), (unsigned int, count))
