"""cuda_runtime_compat.h against NVIDIA's headers, and against the library."""

import re

import pytest
from declarations import Headers
from tools import exports, output_of

PER_THREAD = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"
VENDOR_HEADERS = ["cuda_runtime_api.h", "cuda_profiler_api.h"]

# The library casts each of these to the driver's type.
CAST_TO_DRIVER = {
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
def vendor(build):
    return Headers(build, [build.vendor_include], VENDOR_HEADERS)


def test_values_layouts_and_prototypes_match(ours, vendor, tmp_path):
    our_facts, vendor_facts = ours.facts(tmp_path), vendor.facts(tmp_path)
    assert our_facts["cudaDeviceProp.multiProcessorCount"] == "384+4 i"
    assert our_facts == {name: vendor_facts.get(name) for name in our_facts}


def test_no_declared_type_lacks_a_member(ours, vendor):
    for kind in ("enums", "structs"):
        our_types, vendor_types = getattr(ours.declared, kind), getattr(vendor.declared, kind)
        assert len(our_types) > 10
        assert our_types == {name: vendor_types.get(name) for name in our_types}


def test_default_arguments_match(ours, vendor):
    names = ours.declared.functions
    assert ours.default_arguments(["cudaEventRecord"]) == {"cudaEventRecord": [False, True]}
    assert ours.default_arguments(names) == vendor.default_arguments(names)


def test_declares_exactly_what_is_exported(build, source, ours):
    twins = Headers(build, [source / "include"], ["cuda_runtime_compat.h"], [PER_THREAD])
    public = {name for name in exports(build.library) if re.match("cuda[A-Z]", name)}
    assert ours.declared.functions | twins.declared.functions == public


def test_cast_types_have_the_drivers_size(build, source):
    headers = Headers(build, [source / "include", build.vendor_include], ["cuda_runtime_compat.h"])
    body = "#include <cuda.h>\n" + "".join(
        f'static_assert(sizeof({ours}) == sizeof({drivers}), "{ours}");\n'
        for ours, drivers in CAST_TO_DRIVER.items()
    )
    assert headers.compile(build.cxx_compiler, "c++", "-fsyntax-only", body=body) == ""


@pytest.mark.parametrize("standard", ["c99", "c11", "c++11", "c++20"])
def test_each_header_stands_alone(build, source, standard):
    language = standard.rstrip("0123456789")
    for header in (source / "include").rglob("*.h"):
        options = [f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"]
        text = f'#include "{header}"\nint unused;\n'
        assert output_of(build.c_compiler, *options, "-x", language, "-", stdin=text) == ""


def test_extensions_can_follow_the_vendors_headers(build, source):
    folders = [build.vendor_include, source / "include"]
    both = Headers(build, folders, ["cuda_runtime_api.h", "cudart_lite.h"])
    assert "cudartLiteSetPeerAccess" in both.declared.functions
    assert both.compile(build.c_compiler, "c", "-fsyntax-only") == ""
