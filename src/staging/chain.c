#include "staging/chain.h"

#include "driver/streams.h"
#include "staging/progress.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_CHUNK = 256 << 10,
    LARGEST_END_CHUNK = 512 << 10,
    CHUNKS_IN_BUFFER = 4,
    ALIGNMENT = 256,
    MOST_COARSE_CHUNKS = 16, /* Above this, lengths lie closer together. */
    MOST_SPARE_CHUNKS = 32,
    MOST_CHUNKS = 1 << 15 /* The driver keeps about 9 KB per chunk. */
};

struct Chain {
    CUgraph graph;
    CUgraphExec exec;
    ChainHome home;
    Plan plan;
    /* The progress nodes depend on these alone. The size is 0 at first. */
    size_t signalled_size, signalled_capacity;
    CUgraphNode nodes[]; /* in execution order */
};

/* Chunks are large in the middle of a copy and shrink towards both ends. Each chunk costs the
   device a few microseconds, but the host and the device cannot overlap on the first or last
   one. */
static Box chunk_at(const Plan *plan, size_t offset) {
    const size_t size = volume_of(plan->box);
    const size_t buffer = plan->capacity * UNIT;
    const size_t end = size < 4 * (size_t)LARGEST_END_CHUNK ? SMALLEST_CHUNK : LARGEST_END_CHUNK;
    const size_t tapered = end + smaller(offset, (size - offset) / 2) / UNIT * UNIT;
    const size_t share = units_in(buffer / CHUNKS_IN_BUFFER) * UNIT;
    const size_t floor = size <= buffer ? LARGEST_END_CHUNK : SMALLEST_CHUNK;
    const size_t limit = smaller(tapered, share > floor ? share : floor);
    return part_at(plan->box, offset, smaller(limit, buffer - offset % buffer));
}

static size_t count_chunks(const Plan *plan) {
    size_t count = 0;
    for (size_t at = 0; at < volume_of(plan->box); at += volume_of(chunk_at(plan, at)))
        count++;
    return count;
}

static size_t rung_for(size_t chunks) {
    size_t step = 1;
    while (chunks > (chunks > MOST_COARSE_CHUNKS ? 16 : 4) * step)
        step *= 2;
    return (chunks + step - 1) / step * step;
}

size_t chunks_for(const Plan *plan) {
    return is_one_row(plan->box) ? rung_for(count_chunks(plan)) : count_chunks(plan);
}

static size_t most_nodes_for(const Plan *plan) {
    return 2 * plan->chunks + 3;
}

/* The driver cannot turn a copy node round, move it between a context's memory and a pool's, or
   change the addresses or layout of one with several rows. */
size_t spare_chunks(const Plan *built, const Plan *plan) {
    const size_t affordable = smaller(volume_of(plan->box) / SMALLEST_CHUNK, MOST_SPARE_CHUNKS);
    const size_t spare = built->chunks - plan->chunks;
    const bool fits = is_one_row(built->box) && is_one_row(plan->box)
                          ? spare <= affordable
                          : memcmp(built, plan, offsetof(Plan, chunks)) == 0;
    return fits && built->upload == plan->upload && built->wraps >= plan->wraps &&
                   built->memory == plan->memory
               ? spare
               : SIZE_MAX;
}

static CUstreamBatchMemOpParams report(const Chain *chain, size_t value) {
    return (CUstreamBatchMemOpParams){
        .writeValue = {.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32,
                       .address = chain->home.progress + offsetof(Progress, device),
                       .value = (cuuint32_t)value}};
}

static CUstreamBatchMemOpParams await_host(const Chain *chain, size_t units) {
    return (CUstreamBatchMemOpParams){
        .waitValue = {.operation = CU_STREAM_MEM_OP_WAIT_VALUE_32,
                      .address = chain->home.progress + offsetof(Progress, host),
                      .value = (cuuint32_t)units,
                      .flags = CU_STREAM_WAIT_VALUE_GEQ}};
}

static CUDA_MEMCPY3D describe_part(const Plan *plan, char *buffer, size_t offset, Box part) {
    const bool up = plan->upload;
    const bool one_row = is_one_row(part);
    const Region device = one_row ? (Region){0} : plan->device;
    const Region packed = one_row ? (Region){0} : (Region){0, part.width, part.height};
    char *host = buffer + plan->first * UNIT + offset % (plan->capacity * UNIT);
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
    const CUDA_BATCH_MEM_OP_NODE_PARAMS batch = {writer->chain->home.context, count, signals, 0};
    CUgraphNode *node = &writer->chain->nodes[writer->count++];
    const CUgraphNode *before = node_before(writer, node);
    if (writer->pass == ADD_NODES)
        return bare.cuGraphAddBatchMemOpNode(node, writer->chain->graph, before, before != NULL,
                                             &batch);
    if (writer->pass != UPDATE_EXECUTABLE)
        return CUDA_SUCCESS;
    return bare.cuGraphExecBatchMemOpNodeSetParams(writer->chain->exec, *node, &batch);
}

static Status put_copy(Writer *writer, size_t offset, Box chunk) {
    const CUDA_MEMCPY3D copy =
        describe_part(writer->plan, writer->chain->home.buffer, offset, chunk);
    CUcontext context = writer->chain->home.context;
    CUgraphNode *node = &writer->chain->nodes[writer->count++];
    const CUgraphNode *before = node_before(writer, node);
    if (writer->pass == ADD_NODES)
        return bare.cuGraphAddMemcpyNode(node, writer->chain->graph, before, before != NULL, &copy,
                                         context);
    if (writer->pass == SET_COPIES_IN_GRAPH)
        return bare.cuGraphMemcpyNodeSetParams(*node, &copy);
    return bare.cuGraphExecMemcpyNodeSetParams(writer->chain->exec, *node, &copy, context);
}

/* Adds a node that never changes. */
static Status put_fixed_copy(Writer *writer, CUdeviceptr to, CUmemorytype to_type, CUdeviceptr from,
                             size_t size) {
    const CUDA_MEMCPY3D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                .srcDevice = from,
                                .dstMemoryType = to_type,
                                .dstDevice = to,
                                .dstHost = (void *)to,
                                .WidthInBytes = size,
                                .Height = 1,
                                .Depth = 1};
    CUgraphNode *node = &writer->chain->nodes[writer->count++];
    const CUgraphNode *before = node_before(writer, node);
    if (writer->pass != ADD_NODES)
        return CUDA_SUCCESS;
    return bare.cuGraphAddMemcpyNode(node, writer->chain->graph, before, before != NULL, &copy,
                                     writer->chain->home.context);
}

/* An upload waits until the host has filled this chunk. A download waits until the host has drained
   the part of the staging buffer that this chunk will overwrite. Each signal costs a microsecond,
   so a chain that does not wrap has only those that the receiver needs. */
static Status put_chunk(Writer *writer, size_t offset, Box chunk) {
    const Plan *plan = writer->plan;
    const size_t end = units_in(offset + volume_of(chunk));
    const size_t needed = plan->upload ? end : end - smaller(end, plan->capacity);
    CUstreamBatchMemOpParams signals[] = {report(writer->chain, STARTED + offset / UNIT),
                                          await_host(writer->chain, needed)};
    if (offset == 0 ? plan->upload : writer->chain->plan.wraps)
        TRY(put_signals(writer, signals, 2));
    else if (offset > 0)
        TRY(put_signals(writer, &signals[plan->upload], 1));
    return put_copy(writer, offset, chunk);
}

/* A one-row chain is built with a byte in each chunk. If a copy then needs fewer chunks than the
   chain has, they are cut into parts. The last one is left whole, since it may be a single byte. */
static Status put_chunks(Writer *writer) {
    const Plan *plan = writer->plan;
    const size_t chunks = writer->chain->plan.chunks;
    const bool is_blank = writer->pass == ADD_NODES && is_one_row(plan->box);
    size_t left = is_blank ? chunks : count_chunks(plan);
    size_t spare = chunks - left;
    for (size_t offset = 0; left > 0; left--) {
        Box chunk = is_blank ? (Box){1, 1, 1} : chunk_at(plan, offset);
        size_t cuts = left > 1 ? (spare + left - 2) / (left - 1) : spare;
        for (spare -= cuts; cuts > 0; cuts--) {
            const size_t part = chunk.width / (cuts + 1) / ALIGNMENT * ALIGNMENT;
            TRY(put_chunk(writer, offset, (Box){part, 1, 1}));
            offset += part;
            chunk.width -= part;
        }
        TRY(put_chunk(writer, offset, chunk));
        offset += volume_of(chunk);
    }
    return CUDA_SUCCESS;
}

/* A graph that began with a memory operation would share a hardware queue with other streams'
   kernels, and wait for them. So an upload leads with a spare transfer, and is then queued like the
   driver's copy. A download's graph ends only after the host has copied out every byte, since later
   work in the stream may read the destination. */
static Status put_nodes(Chain *chain, const Plan *plan, Pass pass) {
    const ChainHome home = chain->home;
    const size_t units = units_in(volume_of(plan->box));
    Writer writer = {chain, plan, pass, 0};
    CUstreamBatchMemOpParams ending[] = {report(chain, STARTED + units), await_host(chain, units),
                                         report(chain, FINISHED)};
    if (plan->upload)
        TRY(put_fixed_copy(&writer, home.lead_to, CU_MEMORYTYPE_DEVICE, home.lead_from, LEAD_SIZE));
    TRY(put_chunks(&writer));
    TRY(plan->upload ? put_signals(&writer, ending + 2, 1) : put_signals(&writer, ending, 3));
    return put_fixed_copy(&writer, (CUdeviceptr)home.last_byte, CU_MEMORYTYPE_HOST,
                          home.progress + offsetof(Progress, device), 1);
}

Chain *chain_build(ChainHome home, const Plan *plan) {
    const size_t size = sizeof(Chain) + most_nodes_for(plan) * sizeof(CUgraphNode);
    Chain *chain = plan->chunks <= MOST_CHUNKS ? calloc(1, size) : NULL;
    if (!chain)
        return NULL;
    chain->home = home;
    chain->plan = *plan;
    if (bare.cuGraphCreate(&chain->graph, 0) == 0 && put_nodes(chain, plan, ADD_NODES) == 0 &&
        bare.cuGraphInstantiateWithFlags(&chain->exec, chain->graph, 0) == 0)
        return chain;
    chain_destroy(chain);
    return NULL;
}

const Plan *chain_plan(const Chain *chain) {
    return &chain->plan;
}

/* A pitched chain needs updating too, since the same address may now belong to another allocation.
   The driver can update it only through cuGraphExecUpdate on the original graph. */
static Status update(Chain *chain, const Plan *plan) {
    CUgraphExecUpdateResultInfo outcome;
    const bool same_signals = chain->signalled_size == volume_of(plan->box) &&
                              chain->signalled_capacity == plan->capacity;
    if (is_one_row(plan->box))
        return put_nodes(chain, plan,
                         same_signals ? UPDATE_COPIES_IN_EXECUTABLE : UPDATE_EXECUTABLE);
    TRY(put_nodes(chain, plan, SET_COPIES_IN_GRAPH));
    return bare.cuGraphExecUpdate(chain->exec, chain->graph, &outcome);
}

Status chain_update(Chain *chain, const Plan *plan) {
    const Status status = update(chain, plan);
    chain->signalled_size = volume_of(plan->box);
    chain->signalled_capacity = plan->capacity;
    if (status != 0)
        chain->plan.memory = OTHER_MEMORY;
    return status;
}

Status chain_launch(const Chain *chain, CUstream stream) {
    return bare.cuGraphLaunch(chain->exec, stream);
}

size_t chain_destroy(Chain *chain) {
    if (!chain)
        return 0;
    const bool is_lost = chain->exec && !is_current_context(chain->home.context_id);
    const size_t lost = is_lost ? most_nodes_for(&chain->plan) : 0;
    if (chain->exec && !is_lost)
        bare.cuGraphExecDestroy(chain->exec);
    if (chain->graph)
        bare.cuGraphDestroy(chain->graph);
    free(chain);
    return lost;
}
