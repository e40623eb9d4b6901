// Each type of node: what it is given, what it reports, and what it does.
#include "graphs.h"
#include "kernels.h"

#include <algorithm>
#include <cstring>

namespace {

const auto UP = cudaMemcpyHostToDevice;
const auto DOWN = cudaMemcpyDeviceToHost;

int *new_integers(size_t count = 16) {
    return static_cast<int *>(memset(pinned_memory(count * sizeof(int)), 0, count * sizeof(int)));
}

void add_one(void *number) {
    ++*static_cast<int *>(number);
}

void see_copy_node(cudaGraphNode_t node) {
    cudaMemcpy3DParms p;
    memset(&p, 0xee, sizeof p);
    MUST(cudaGraphMemcpyNodeGetParams(node, &p));
    heading(driver_view(node));
    heading(listed(p.kind, p.extent.width, p.extent.height, p.extent.depth, !p.srcArray, p.srcPos.x,
                   p.srcPtr.pitch, p.srcPtr.xsize, p.srcPtr.ysize, !p.dstArray, !p.dstPtr.ptr,
                   p.dstPos.x, p.dstPtr.pitch, p.dstPtr.xsize, p.dstPtr.ysize));
    SEE(cudaGraphMemcpyNodeSetParams(node, &p));
}

} // namespace

CASE(kernel_nodes, NEEDS_GPU) {
    int *out = new_integers();
    int value = 5;
    void *arguments[] = {&out, &value};
    cudaKernel_t kernel = nullptr;
    cudaKernel_t loaded = nullptr;
    cudaFunction_t function = nullptr;
    cudaLibrary_t library = nullptr;
    MUST(cudaGetKernel(&kernel, store_kernel));
    MUST(cudaGetFuncBySymbol(&function, store_kernel));
    MUST(cudaLibraryLoadData(&library, LIBRARY_PTX, nullptr, nullptr, 0, nullptr, nullptr, 0));
    MUST(cudaLibraryGetKernel(&loaded, library, "add"));
    CUmodule module = nullptr;
    CUfunction of_module = nullptr;
    MUST(DRIVER(cuModuleLoadData)(&module, LIBRARY_PTX));
    MUST(DRIVER(cuModuleGetFunction)(&of_module, module, "add"));
    const void *const entries[] = {store_kernel, kernel,  function,    loaded,
                                   of_module,    nullptr, table_symbol};

    const auto see_node = [&](cudaGraphNode_t node) {
        cudaKernelNodeParams told = {untouched(), 9, 9, 9, nullptr, nullptr};
        SEE(cudaGraphKernelNodeGetParams(node, &told));
        heading("reports entry" + listed(std::find(entries, entries + 7, told.func) - entries,
                                         told.func == untouched(), told.gridDim.x, told.blockDim.y,
                                         told.sharedMemBytes, !told.kernelParams));
        if (told.func != untouched())
            SEE(cudaGraphKernelNodeSetParams(node, &told));
    };
    for (int index = 0; index < 7; index++) {
        void *entry = const_cast<void *>(entries[index]);
        cudaGraph_t graph = new_graph();
        cudaGraphNode_t node = nullptr;
        const cudaKernelNodeParams launch = {entry, 2, {1, 3}, 16, arguments, nullptr};
        cudaGraphNodeParams general = {};
        general.type = cudaGraphNodeTypeKernel;
        general.kernel = {entry, launch.gridDim, launch.blockDim, 16, arguments, nullptr};
        value++;
        VALUE(index);
        SEE(cudaGraphAddNode(&node, new_graph(), nullptr, nullptr, 0, &general));
        if (node)
            see_node(node);
        node = nullptr;
        SEE(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch));
        if (!node)
            continue;
        see_node(node);
        cudaGraphExec_t exec = instantiate(graph);
        run(exec);
        VALUE(*out);
        value += 100;
        SEE(cudaGraphExecKernelNodeSetParams(exec, node, &launch));
        run(exec);
        VALUE(*out);
        heading("captured");
        cudaStream_t stream = new_stream();
        MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        MUST(cudaLaunchKernel(entry, 4, 1, arguments, 0, stream));
        MUST(cudaStreamEndCapture(stream, &graph));
        see_node(nodes_of(graph)[0]);
    }
}

CASE(kernel_node_attributes, NEEDS_GPU) {
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t nodes[2] = {};
    cudaKernelNodeParams launch = {const_cast<void *>(empty_kernel), 1, 1, 0, nullptr, nullptr};
    for (cudaGraphNode_t &node : nodes)
        MUST(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch));
    cudaKernelNodeAttrValue value = {};
    value.priority = -1;
    SEE(cudaGraphKernelNodeSetAttribute(nodes[0], cudaKernelNodeAttributePriority, &value));
    SEE(cudaGraphKernelNodeCopyAttributes(nodes[1], nodes[0]));
    for (cudaGraphNode_t node : nodes) {
        SEE(cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributePriority, &value));
        VALUE(value.priority);
    }
    std::string results;
    for (int id = 0; id < 20; id++) {
        value = {};
        results += listed(cudaGraphKernelNodeGetAttribute(
            nodes[0], static_cast<cudaKernelNodeAttrID>(id), &value));
        results += "/" + std::to_string(cudaGraphKernelNodeSetAttribute(
                             nodes[0], static_cast<cudaKernelNodeAttrID>(id), &value));
    }
    heading(results);
    cudaGetLastError();
    SEE(cudaGraphAddKernelNode(nodes, graph, nullptr, 0, nullptr));
    SEE(cudaGraphKernelNodeGetParams(nodes[0], nullptr));
    SEE(cudaGraphKernelNodeSetParams(nodes[0], nullptr));
    SEE(cudaGraphKernelNodeGetParams(nullptr, &launch));
    launch.blockDim = 2048;
    SEE(cudaGraphAddKernelNode(nodes, graph, nullptr, 0, &launch));
}

CASE(copy_nodes, PORTABLE) {
    int *host = new_integers(1024);
    char *device = device_memory(4 * KiB);
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t up = nullptr, down = nullptr, node = nullptr;
    give_table_its_initial_values();
    host[0] = 11, host[1] = 22, host[2] = 33;
    SEE(cudaGraphAddMemcpyNodeToSymbol(&up, graph, nullptr, 0, table_symbol, host, 4, 8, UP));
    SEE(cudaGraphAddMemcpyNodeFromSymbol(&down, graph, &up, 1, host + 8, table_symbol, 8, 4, DOWN));
    see_copy_node(up);
    cudaGraphExec_t exec = instantiate(graph);
    run(exec);
    SEE(cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, up, table_symbol, host + 1, 4, 12, UP));
    SEE(cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, down, host + 10, table_symbol, 4, 12,
                                                   DOWN));
    run(exec);
    SEE(cudaGraphExecMemcpyNodeSetParams1D(exec, up, device, host + 2, 4, UP));
    SEE(cudaGraphExecMemcpyNodeSetParams1D(exec, down, host + 11, device, 4, DOWN));
    run(exec);
    SEE(cudaGraphMemcpyNodeSetParamsToSymbol(up, table_symbol, host + 2, 4, 0, UP));
    SEE(cudaGraphMemcpyNodeSetParamsFromSymbol(down, host + 12, table_symbol, 4, 0, DOWN));
    run(instantiate(graph));
    heading(listed(host[8], host[9], host[10], host[11], host[12]));

    for (int kind = 0; kind <= 4; kind++) {
        SEE(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, host + 64, host, 8,
                                     static_cast<cudaMemcpyKind>(kind)));
        see_copy_node(node);
    }
    SEE(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, host, 0, UP));
    SEE(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, nullptr, host, 4, UP));
    SEE(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, host, 4,
                                 static_cast<cudaMemcpyKind>(99)));
    SEE(cudaGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, host, host, 4, 0, UP));
    SEE(cudaGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, table_symbol, host, 4, 64, UP));
    SEE(cudaGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, table_symbol, host, 4, 0, DOWN));
    SEE(cudaGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, table_symbol, host, 0, 0, UP));
    SEE(cudaGraphAddMemcpyNode(&node, graph, nullptr, 0, nullptr));
    SEE(cudaGraphMemcpyNodeGetParams(up, nullptr));

    cudaGraphNodeParams general = {};
    general.type = cudaGraphNodeTypeMemcpy;
    general.memcpy.copyParams = {
        nullptr,   {2, 0, 0}, {host, 256, 7, 4}, new_array(FLOAT_4, {8, 4, 2}),
        {1, 1, 0}, {},        {3, 2, 2},         UP};
    SEE(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &general));
    see_copy_node(node);
    general.memcpy.copyParams.kind = cudaMemcpyDefault;
    SEE(cudaGraphNodeSetParams(node, &general));
    see_copy_node(node);
}

CASE(simple_nodes, NEEDS_GPU) {
    int *numbers = new_integers();
    cudaGraph_t graph = new_graph();
    cudaGraph_t child = new_graph();
    cudaGraphNode_t fill = nullptr, function = nullptr, nested = nullptr, record = nullptr,
                    wait = nullptr;
    cudaMemsetParams rows = {numbers, 8, 7, 4, 1, 2};
    cudaHostNodeParams callback = {add_one, numbers};
    cudaEvent_t events[] = {new_event(), new_event(), nullptr};
    SEE(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &rows));
    SEE(cudaGraphAddHostNode(&function, child, nullptr, 0, &callback));
    SEE(cudaGraphAddChildGraphNode(&nested, graph, &fill, 1, child));
    SEE(cudaGraphAddHostNode(&function, graph, &nested, 1, &callback));
    SEE(cudaGraphAddEventRecordNode(&record, graph, &function, 1, events[0]));
    SEE(cudaGraphAddEventWaitNode(&wait, graph, nullptr, 0, events[1]));
    cudaGraphExec_t exec = instantiate(graph);
    run(exec);
    heading(listed(numbers[0], numbers[1], numbers[2]));
    rows = {};
    callback = {};
    SEE(cudaGraphMemsetNodeGetParams(fill, &rows));
    SEE(cudaGraphHostNodeGetParams(function, &callback));
    SEE(cudaGraphEventWaitNodeGetEvent(wait, &events[2]));
    heading(listed(rows.pitch, rows.value, rows.elementSize, rows.height, callback.fn == add_one,
                   events[2] == events[1]));
    rows.value = 40;
    callback.userData = numbers + 1;
    SEE(cudaGraphExecMemsetNodeSetParams(exec, fill, &rows));
    SEE(cudaGraphExecHostNodeSetParams(exec, function, &callback));
    run(exec);
    heading(listed(numbers[0], numbers[1], numbers[2]));
    unsigned enabled = 7;
    SEE(cudaGraphNodeSetEnabled(exec, fill, 0));
    SEE(cudaGraphNodeGetEnabled(exec, fill, &enabled));
    run(exec);
    heading(listed(enabled, numbers[0]));

    SEE(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, nullptr));
    SEE(cudaGraphMemsetNodeGetParams(fill, nullptr));
    SEE(cudaGraphMemsetNodeGetParams(function, &rows));
    SEE(cudaGraphAddHostNode(&fill, graph, nullptr, 0, nullptr));
    SEE(cudaGraphHostNodeGetParams(function, nullptr));
    SEE(cudaGraphAddNode(&fill, graph, nullptr, nullptr, 0, nullptr));
    std::string results;
    for (const int type : {-1, 0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 15, 99}) {
        cudaGraphNodeParams general = {};
        general.type = static_cast<cudaGraphNodeType>(type);
        results += listed(cudaGraphAddNode(&fill, graph, nullptr, nullptr, 0, &general));
    }
    heading(results);
    cudaGraphNodeParams dirty = {};
    dirty.type = cudaGraphNodeTypeEmpty;
    dirty.reserved1[20] = 1;
    SEE(cudaGraphAddNode(&fill, graph, nullptr, nullptr, 0, &dirty));
    dirty.reserved1[20] = 0;
    dirty.reserved2 = 1;
    SEE(cudaGraphAddNode(&fill, graph, nullptr, nullptr, 0, &dirty));
}

CASE(memory_nodes, NEEDS_GPU) {
    int *out = new_integers();
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t allocate = nullptr, fill = nullptr, copy = nullptr, release = nullptr;
    cudaGraphNodeParams general = {};
    general.type = cudaGraphNodeTypeMemAlloc;
    general.alloc.poolProps.allocType = cudaMemAllocationTypePinned;
    general.alloc.poolProps.location = ON_DEVICE;
    general.alloc.bytesize = 64;
    SEE(cudaGraphAddNode(&allocate, graph, nullptr, nullptr, 0, &general));
    void *memory = general.alloc.dptr;
    general = {};
    general.type = cudaGraphNodeTypeMemset;
    general.memset = {memory, 0, 77, 4, 1, 1};
    SEE(cudaGraphAddNode(&fill, graph, &allocate, nullptr, 1, &general));
    SEE(cudaGraphAddMemcpyNode1D(&copy, graph, &fill, 1, out, memory, 4, DOWN));
    SEE(cudaGraphAddMemFreeNode(&release, graph, &copy, 1, memory));
    cudaMemAllocNodeParams told = {};
    void *freed = nullptr;
    SEE(cudaGraphMemAllocNodeGetParams(allocate, &told));
    SEE(cudaGraphMemFreeNodeGetParams(release, &freed));
    heading(listed(told.bytesize, told.dptr == memory, freed == memory));
    cudaGraphExec_t exec = instantiate(graph);
    run(exec);
    VALUE(*out);
    general.memset.value = 78;
    SEE(cudaGraphExecNodeSetParams(exec, fill, &general));
    run(exec);
    VALUE(*out);
    uint64_t reserved = 0;
    SEE(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &reserved));
    VALUE(reserved > 0);
    SEE(cudaDeviceGraphMemTrim(0));
    SEE(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &reserved));
    VALUE(reserved);
    SEE(cudaDeviceGraphMemTrim(1));
    SEE(cudaDeviceGetGraphMemAttribute(1, cudaGraphMemAttrReservedMemCurrent, &reserved));
    SEE(cudaGraphAddMemAllocNode(&allocate, graph, nullptr, 0, nullptr));
    SEE(cudaGraphMemAllocNodeGetParams(allocate, nullptr));
    SEE(cudaGraphMemFreeNodeGetParams(release, nullptr));
}

CASE(conditional_nodes, NEEDS_GPU) {
    int *left = new_integers();
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t node = nullptr;
    cudaGraphNodeParams loop = {};
    loop.type = cudaGraphNodeTypeConditional;
    loop.conditional.type = cudaGraphCondTypeWhile;
    loop.conditional.size = 1;
    SEE(cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1, 99));
    SEE(cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1,
                                         cudaGraphCondAssignDefault));
    SEE(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop));
    void *arguments[] = {&loop.conditional.handle, &left};
    const cudaKernelNodeParams step = {
        const_cast<void *>(count_down_kernel), 1, 1, 0, arguments, nullptr};
    MUST(!loop.conditional.phGraph_out);
    SEE(cudaGraphAddKernelNode(&node, loop.conditional.phGraph_out[0], nullptr, 0, &step));
    *left = 10;
    run_graph(graph);
    VALUE(*left);
}

CASE(graph_shape_and_update, PER_THREAD | NEEDS_GPU) {
    int *numbers = new_integers();
    cudaGraph_t graph = new_graph();
    cudaGraph_t clone = nullptr;
    cudaGraphNode_t first = nullptr, second = nullptr, from = nullptr, to = nullptr;
    cudaMemsetParams rows = {numbers, 0, 1, 4, 1, 1};
    size_t count = 1;
    MUST(cudaGraphAddEmptyNode(&first, graph, nullptr, 0));
    MUST(cudaGraphAddMemsetNode(&second, graph, nullptr, 0, &rows));
    SEE(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
    SEE(cudaGraphGetEdges(graph, &from, &to, nullptr, &count));
    heading(listed(count, from == first, to == second));
    SEE(cudaGraphGetRootNodes(graph, &to, &count));
    SEE(cudaGraphNodeGetDependentNodes(first, &from, nullptr, &count));
    heading(listed(to == first, from == second));

    cudaGraphExec_t exec = nullptr;
    cudaGraphInstantiateParams how = {cudaGraphInstantiateFlagUpload, nullptr, first,
                                      cudaGraphInstantiateError};
    unsigned long long flags = 7;
    SEE(cudaGraphInstantiateWithParams(&exec, graph, nullptr));
    SEE(cudaGraphInstantiateWithParams(&exec, graph, &how));
    SEE(cudaGraphExecGetFlags(exec, &flags));
    heading(listed(how.result_out, !how.errNode_out, !how.uploadStream, flags));
    cudaGraphExecUpdateResultInfo outcome = {};
    SEE(cudaGraphClone(&clone, graph));
    SEE(cudaGraphNodeFindInClone(&to, second, clone));
    rows.value = 2;
    SEE(cudaGraphMemsetNodeSetParams(to, &rows));
    SEE(cudaGraphExecUpdate(exec, clone, &outcome));
    run(exec);
    VALUE(*numbers);
    SEE(cudaGraphRemoveDependencies(graph, &first, &second, nullptr, 1));
    SEE(cudaGraphExecUpdate(exec, graph, &outcome));
    VALUE(outcome.result);
    SEE(cudaGraphExecUpdate(exec, graph, nullptr));
    SEE(cudaGraphDestroyNode(first));
    VALUE(nodes_of(graph).size());

    static std::atomic<int> destroyed{0};
    cudaUserObject_t object = nullptr;
    SEE(cudaUserObjectCreate(&object, numbers, [](void *) { destroyed++; }, 1, 0));
    SEE(cudaUserObjectCreate(
        &object, numbers, [](void *) { destroyed++; }, 1, cudaUserObjectNoDestructorSync));
    SEE(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
    VALUE(destroyed);
    SEE(cudaGraphDestroy(graph));
    while (destroyed == 0)
        continue;
    VALUE(destroyed);
}
