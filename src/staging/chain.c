#include "staging/chain.h"

#include "staging/progress.h"

#include <stdlib.h>

enum {
    SMALLEST_CHUNK = 256 << 10,
    LARGEST_END_CHUNK = 512 << 10,
    CHUNKS_IN_BUFFER = 4,
    MOST_CHUNKS = 1 << 15 /* The driver keeps about 9 KB per chunk. */
};

struct Chain {
    CUgraph graph;
    CUgraphExec exec;
    ChainShape shape;
    /* The progress nodes depend on these alone. The size is 0 while they are half updated. */
    size_t signalled_size;
    unsigned signalled_capacity;
    CUgraphNode nodes[]; /* in execution order */
};

/* Chunks are large in the middle of a copy and shrink towards both ends. Each chunk costs the
   device a few microseconds, but the host and the device cannot overlap on the first or last
   one. */
static Box chunk_at(const Plan *plan, size_t offset) {
    const size_t size = volume_of(plan->box);
    const size_t buffer = (size_t)plan->capacity * UNIT;
    const size_t end = size < 4 * (size_t)LARGEST_END_CHUNK ? SMALLEST_CHUNK : LARGEST_END_CHUNK;
    const size_t tapered = end + smaller(offset, (size - offset) / 2) / UNIT * UNIT;
    const size_t share = units_in(buffer / CHUNKS_IN_BUFFER) * UNIT;
    const size_t limit = smaller(tapered, share > SMALLEST_CHUNK ? share : SMALLEST_CHUNK);
    return part_at(plan->box, offset, smaller(limit, buffer - offset % buffer));
}

ChainShape shape_of_plan(const Plan *plan) {
    const size_t size = volume_of(plan->box);
    ChainShape shape = {.upload = plan->upload, .owner = plan->owner};
    if (size != plan->box.width) {
        shape.buffer = plan->buffer;
        shape.capacity = plan->capacity;
        shape.device = plan->device;
        shape.box = plan->box;
    }
    for (size_t offset = 0; offset < size; offset += volume_of(chunk_at(plan, offset)))
        shape.chunks++;
    return shape;
}

static CUstreamBatchMemOpParams report(const Plan *plan, size_t value) {
    return (CUstreamBatchMemOpParams){
        .writeValue = {.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32,
                       .address = plan->progress + offsetof(Progress, device),
                       .value = (cuuint32_t)value}};
}

static CUstreamBatchMemOpParams await_host(const Plan *plan, size_t units) {
    return (CUstreamBatchMemOpParams){
        .waitValue = {.operation = CU_STREAM_MEM_OP_WAIT_VALUE_32,
                      .address = plan->progress + offsetof(Progress, host),
                      .value = (cuuint32_t)units,
                      .flags = CU_STREAM_WAIT_VALUE_GEQ}};
}

static CUDA_MEMCPY3D describe_part(const Plan *plan, size_t offset, Box part) {
    const bool up = plan->upload;
    const bool one_row = volume_of(part) == part.width;
    const Region device = one_row ? (Region){0} : plan->device;
    const Region packed = one_row ? (Region){0} : (Region){0, part.width, part.height};
    char *host = plan->buffer + offset % ((size_t)plan->capacity * UNIT);
    const CUdeviceptr address = address_of(plan->device, plan->box, offset);
    return (CUDA_MEMCPY3D){
        .srcMemoryType = up ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
        .srcHost = host,
        .srcDevice = address,
        .srcPitch = (up ? packed : device).pitch,
        .srcHeight = (up ? packed : device).rows_per_slice,
        .dstMemoryType = up ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
        .dstHost = host,
        .dstDevice = address,
        .dstPitch = (up ? device : packed).pitch,
        .dstHeight = (up ? device : packed).rows_per_slice,
        .WidthInBytes = part.width,
        .Height = part.height,
        .Depth = part.depth,
    };
}

typedef enum {
    ADD_NODES,
    UPDATE_EXECUTABLE,
    UPDATE_COPIES_IN_EXECUTABLE,
    SET_COPIES_IN_GRAPH
} Pass;

typedef struct {
    Chain *chain;
    const Plan *plan;
    Pass pass;
    unsigned count; /* nodes written so far */
} Writer;

static const CUgraphNode *node_before(const Writer *writer, const CUgraphNode *node) {
    return node == writer->chain->nodes ? NULL : node - 1;
}

static Status put_signals(Writer *writer, CUstreamBatchMemOpParams *signals, unsigned count) {
    const CUDA_BATCH_MEM_OP_NODE_PARAMS batch = {writer->plan->context, count, signals, 0};
    CUgraphNode *node = &writer->chain->nodes[writer->count++];
    const CUgraphNode *before = node_before(writer, node);
    if (writer->pass == ADD_NODES)
        return driver.cuGraphAddBatchMemOpNode(node, writer->chain->graph, before, before != NULL,
                                               &batch);
    if (writer->pass != UPDATE_EXECUTABLE)
        return CUDA_SUCCESS;
    return driver.cuGraphExecBatchMemOpNodeSetParams(writer->chain->exec, *node, &batch);
}

static Status put_copy(Writer *writer, size_t offset, Box chunk) {
    const CUDA_MEMCPY3D copy = describe_part(writer->plan, offset, chunk);
    CUcontext context = writer->plan->context;
    CUgraphNode *node = &writer->chain->nodes[writer->count++];
    const CUgraphNode *before = node_before(writer, node);
    if (writer->pass == ADD_NODES)
        return driver.cuGraphAddMemcpyNode(node, writer->chain->graph, before, before != NULL,
                                           &copy, context);
    if (writer->pass == SET_COPIES_IN_GRAPH)
        return driver.cuGraphMemcpyNodeSetParams(*node, &copy);
    return driver.cuGraphExecMemcpyNodeSetParams(writer->chain->exec, *node, &copy, context);
}

static Status put_last_byte(const Writer *writer) {
    const CUDA_MEMCPY3D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                .srcDevice = writer->plan->progress + offsetof(Progress, device),
                                .dstMemoryType = CU_MEMORYTYPE_HOST,
                                .dstHost = writer->plan->last_byte,
                                .WidthInBytes = 1,
                                .Height = 1,
                                .Depth = 1};
    CUgraphNode node = NULL;
    if (writer->pass != ADD_NODES)
        return CUDA_SUCCESS;
    return driver.cuGraphAddMemcpyNode(&node, writer->chain->graph,
                                       &writer->chain->nodes[writer->count - 1], 1, &copy,
                                       writer->plan->context);
}

static Status put_nodes(Chain *chain, const Plan *plan, Pass pass) {
    Writer writer = {chain, plan, pass, 0};
    const size_t size = volume_of(plan->box);
    chain->signalled_size = 0;
    for (size_t offset = 0; offset < size;) {
        const Box chunk = chunk_at(plan, offset);
        const size_t end = units_in(offset + volume_of(chunk));
        /* An upload waits until the host has filled this chunk. A download waits until the host has
           drained the part of the staging buffer that this chunk will overwrite. */
        const size_t needed = plan->upload ? end : end - smaller(end, plan->capacity);
        CUstreamBatchMemOpParams signals[] = {report(plan, STARTED + offset / UNIT),
                                              await_host(plan, needed)};
        if (plan->upload || offset > 0)
            TRY(put_signals(&writer, signals, 2));
        TRY(put_copy(&writer, offset, chunk));
        offset += volume_of(chunk);
    }
    /* A download's graph ends only after the host has copied out every byte, since later work in
       the stream may read the destination. */
    CUstreamBatchMemOpParams ending[] = {report(plan, STARTED + units_in(size)),
                                         await_host(plan, units_in(size)), report(plan, FINISHED)};
    TRY(plan->upload ? put_signals(&writer, ending + 2, 1) : put_signals(&writer, ending, 3));
    TRY(put_last_byte(&writer));
    chain->signalled_size = size;
    chain->signalled_capacity = plan->capacity;
    return CUDA_SUCCESS;
}

Chain *chain_build(const Plan *plan) {
    const ChainShape shape = shape_of_plan(plan);
    const size_t nodes = 2 * (size_t)shape.chunks + 1;
    Chain *chain =
        shape.chunks <= MOST_CHUNKS ? calloc(1, sizeof *chain + nodes * sizeof(CUgraphNode)) : NULL;
    if (!chain)
        return NULL;
    chain->shape = shape;
    if (driver.cuGraphCreate(&chain->graph, 0) == 0 && put_nodes(chain, plan, ADD_NODES) == 0 &&
        driver.cuGraphInstantiateWithFlags(&chain->exec, chain->graph, 0) == 0)
        return chain;
    chain_destroy(chain);
    return NULL;
}

ChainShape chain_shape(const Chain *chain) {
    return chain->shape;
}

/* A pitched chain needs updating too, since the same address may now belong to another allocation.
   The driver can update it only through cuGraphExecUpdate on the original graph. */
Status chain_update(Chain *chain, const Plan *plan) {
    CUgraphExecUpdateResultInfo outcome;
    const bool same_signals = chain->signalled_size == volume_of(plan->box) &&
                              chain->signalled_capacity == plan->capacity;
    if (chain->shape.capacity == 0)
        return put_nodes(chain, plan,
                         same_signals ? UPDATE_COPIES_IN_EXECUTABLE : UPDATE_EXECUTABLE);
    TRY(put_nodes(chain, plan, SET_COPIES_IN_GRAPH));
    return driver.cuGraphExecUpdate(chain->exec, chain->graph, &outcome);
}

Status chain_launch(const Chain *chain, CUstream stream) {
    return driver.cuGraphLaunch(chain->exec, stream);
}

void chain_destroy(Chain *chain) {
    if (chain && chain->exec)
        driver.cuGraphExecDestroy(chain->exec);
    chain_forget(chain);
}

void chain_forget(Chain *chain) {
    if (chain && chain->graph)
        driver.cuGraphDestroy(chain->graph);
    free(chain);
}
