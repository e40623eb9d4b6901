/* Host objects whose life a graph extends. */
#include "api/entry.h"

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *data, cudaHostFn_t destroy,
                                 unsigned int references, unsigned int flags) {
    LOGGED(cudaUserObjectCreate, object, data, destroy, references, flags);
    CHECK(runtime_init());
    return finish(driver.cuUserObjectCreate(object, data, destroy, references, flags));
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned int count) {
    LOGGED(cudaUserObjectRetain, object, count);
    CHECK(runtime_init());
    return finish(driver.cuUserObjectRetain(object, count));
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned int count) {
    LOGGED(cudaUserObjectRelease, object, count);
    CHECK(runtime_init());
    return finish(driver.cuUserObjectRelease(object, count));
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                      unsigned int count, unsigned int flags) {
    LOGGED(cudaGraphRetainUserObject, graph, object, count, flags);
    CHECK(runtime_init());
    return finish(driver.cuGraphRetainUserObject(graph, object, count, flags));
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                       unsigned int count) {
    LOGGED(cudaGraphReleaseUserObject, graph, object, count);
    CHECK(runtime_init());
    return finish(driver.cuGraphReleaseUserObject(graph, object, count));
}
