"""cuda_runtime_compat.h against NVIDIA's headers, and against the library."""

import re
from pathlib import Path

import pytest
from declarations import Headers
from tools import exports, output_of

PER_THREAD = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"
# Keeps out cuda_runtime.h, which the interop headers include.
NO_OVERLOADS = ["-D__CUDA_RUNTIME_H__", "-include", "cuda_runtime_api.h"]
FOR_12 = "-DCUDA_COMPAT_MAJOR=12"
FOREIGN = Path(__file__).parent / "foreign"
VENDOR_HEADERS = [
    "vdpau/vdpau.h",
    "cuda_runtime_api.h",
    "cuda_profiler_api.h",
    "cuda_gl_interop.h",
    "cuda_egl_interop.h",
    "cuda_vdpau_interop.h",
    "library_types.h",
]

# The library casts each of these to the driver's type.
CAST_TO_DRIVER = {
    "cudaArrayMemoryRequirements": "CUDA_ARRAY_MEMORY_REQUIREMENTS",
    "cudaArraySparseProperties": "CUDA_ARRAY_SPARSE_PROPERTIES",
    "cudaAsyncNotificationInfo_t": "CUasyncNotificationInfo",
    "cudaDevResource": "CUdevResource",
    "cudaExternalMemoryBufferDesc": "CUDA_EXTERNAL_MEMORY_BUFFER_DESC",
    "cudaExternalMemoryHandleDesc": "CUDA_EXTERNAL_MEMORY_HANDLE_DESC",
    "cudaExternalSemaphoreHandleDesc": "CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC",
    "cudaExternalSemaphoreSignalParams": "CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS",
    "cudaExternalSemaphoreWaitParams": "CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS",
    "cudaGraphExecUpdateResultInfo": "CUgraphExecUpdateResultInfo",
    "cudaGraphInstantiateParams": "CUDA_GRAPH_INSTANTIATE_PARAMS",
    "cudaGraphNodeParams": "CUgraphNodeParams",
    "cudaHostNodeParams": "CUDA_HOST_NODE_PARAMS",
    "cudaMemAllocNodeParams": "CUDA_MEM_ALLOC_NODE_PARAMS",
    "cudaMemcpy3DBatchOp": "CUDA_MEMCPY3D_BATCH_OP",
    "cudaMemcpyAttributes": "CUmemcpyAttributes",
    "cudaMemPoolPtrExportData": "CUmemPoolPtrExportData",
    "cudaMemsetParams": "CUDA_MEMSET_NODE_PARAMS",
    "cudaResourceViewDesc": "CUDA_RESOURCE_VIEW_DESC",
    "cudaGraphEdgeData": "CUgraphEdgeData",
    "cudaIpcEventHandle_t": "CUipcEventHandle",
    "cudaIpcMemHandle_t": "CUipcMemHandle",
    "cudaLaunchAttribute": "CUlaunchAttribute",
    "cudaLaunchAttributeValue": "CUlaunchAttributeValue",
    "cudaMemAccessDesc": "CUmemAccessDesc",
    "cudaMemLocation": "CUmemLocation",
    "cudaMemPoolProps": "CUmemPoolProps",
}


@pytest.fixture(scope="module")
def ours(build, source):
    return Headers(build, [source / "include"], ["cuda_runtime_compat.h"])


@pytest.fixture(scope="module")
def vendor(build, newest):
    return Headers(build, [newest / "include", FOREIGN], VENDOR_HEADERS, NO_OVERLOADS)


def test_every_value_layout_and_prototype_is_the_newest_minors(ours, vendor, tmp_path):
    """Run against a newer toolkit, the failure lists what that one adds."""
    our_facts, vendor_facts = ours.facts(tmp_path), vendor.facts(tmp_path)
    assert our_facts["cudaDeviceProp.multiProcessorCount"] == "384+4 i"

    differences = sorted(set(our_facts.items()) ^ set(vendor_facts.items()))
    assert not differences, "\n".join(map(str, differences))


def test_programs_built_for_the_first_minor_see_nothing_move(build, ours, tmp_path):
    first = Headers(build, [build.vendor_include, FOREIGN], VENDOR_HEADERS, NO_OVERLOADS).facts(
        tmp_path
    )
    our_facts = ours.facts(tmp_path)
    may_grow = re.compile(r"reserved|(Max|Count)$|Params(V2)?$|^cudaGraphNodeParams\.\w+$")
    moved = {name for name, fact in first.items() if our_facts.get(name) != fact}
    assert our_facts["sizeof cudaGraphNodeParams"] == first["sizeof cudaGraphNodeParams"]
    assert len(first) > 1500 and not {name for name in moved if not may_grow.search(name)}


@pytest.mark.parametrize("stream", [[], [PER_THREAD]], ids=["legacy", "per_thread"])
def test_cuda_12_has_every_value_layout_and_prototype_of_12_9(build_12, source, stream, tmp_path):
    """It also keeps the types and values of 13, and the kinds of node have room for more fields."""
    ours = Headers(build_12, [source / "include"], ["cuda_runtime_compat.h"], [FOR_12, *stream])
    folders = [build_12.vendor_include, FOREIGN]
    vendor = Headers(build_12, folders, VENDOR_HEADERS, [*stream, *NO_OVERLOADS])
    our_facts, vendor_facts = ours.facts(tmp_path), vendor.facts(tmp_path)
    may_grow = re.compile(
        r"\.reserved$|(Max|Count|ParamsV2)$|(Conditional|EventRecord)NodeParams$|^cudaGraphNodeParams\.\w+$"
    )
    moved = {name for name, fact in vendor_facts.items() if our_facts.get(name) != fact}
    assert our_facts["sizeof cudaDeviceProp"] == "1032 aligned 8"
    assert {name for name in moved if not may_grow.search(name)} == set()
    names = ours.declared.functions
    assert names == vendor.declared.functions and names <= exports(build_12.library).keys()
    names = names - {"cudaGraphCreate"}  # may leave out its flags, as in 13
    assert ours.default_arguments(names) == vendor.default_arguments(names)


def test_default_arguments_match(ours, vendor):
    names = ours.declared.functions
    assert ours.default_arguments(["cudaEventRecord"]) == {"cudaEventRecord": [False, True]}
    assert ours.default_arguments(names) == vendor.default_arguments(names)


def test_declares_exactly_what_is_exported(build, source, ours):
    twins = Headers(build, [source / "include"], ["cuda_runtime_compat.h"], [PER_THREAD])
    public = {name for name in exports(build.library) if re.match("cuda(?!Subgrid)[A-Z]", name)}
    assert ours.declared.functions | twins.declared.functions == public


def test_cast_types_have_the_drivers_size(build, source):
    headers = Headers(build, [source / "include", build.vendor_include], ["cuda_runtime_compat.h"])
    body = "#include <cuda.h>\n" + "".join(
        f'static_assert(sizeof({ours}) == sizeof({drivers}), "{ours}");\n'
        for ours, drivers in CAST_TO_DRIVER.items()
    )
    assert headers.compile(build.cxx_compiler, "c++", "-fsyntax-only", body=body) == ""


@pytest.mark.parametrize("standard", ["c99", "c11", "c++11", "c++20"])
@pytest.mark.parametrize("major", [[], [FOR_12]], ids=["13", "12"])
def test_each_header_stands_alone(build, source, standard, major):
    language = standard.rstrip("0123456789")
    for header in (source / "include").rglob("*.h"):
        options = [f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"]
        text = f'#include "{header}"\nint unused;\n'
        assert output_of(build.c_compiler, *options, *major, "-x", language, "-", stdin=text) == ""


def test_extensions_can_follow_the_vendors_headers(build, source):
    folders = [build.vendor_include, source / "include"]
    both = Headers(build, folders, ["cuda_runtime_api.h", "cudart_lite.h"])
    assert "cudartLiteSetPeerAccess" in both.declared.functions
    assert both.compile(build.c_compiler, "c", "-fsyntax-only") == ""


def test_hand_typed_driver_functions_exist_in_those_versions(source, newest):
    typedefs = " ".join(path.read_text() for path in (newest / "include").glob("cuda*Typedefs.h"))
    listed = re.findall(
        r"X\((\w+), (\d+), ([^)]*)\)", (source / "src/driver/hand_typed.h").read_text()
    )
    assert len(listed) > 30
    for name, version, parameters in listed:
        theirs = re.search(rf"PFN_{name}_v{version}\)\(([^)]*)\)", typedefs)
        assert theirs and theirs[1].count(",") == parameters.count(","), name
