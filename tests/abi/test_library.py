"""The ELF file: what it exports, and what it asks of the system."""

import re
from pathlib import Path

import pytest
from tools import dynamic_entries, exports, output_of

NODE = "libcudart.so.13"


@pytest.fixture(scope="module")
def ours(build):
    return exports(build.library)


@pytest.fixture(scope="module")
def vendor(build):
    return exports(build.vendor_library)


def test_exports_are_those_spelled_out(source, ours):
    assert set(ours) == set(re.findall(r"(?m)^ +(\w+);", (source / "exports.map").read_text()))


def test_each_name_is_the_vendors_or_an_extension(ours, vendor):
    for name, node in ours.items():
        assert node == ("CUDART_LITE_1" if name.startswith("cudartLite") else vendor.get(name)), (
            name
        )


def test_every_twin_is_there(ours, vendor):
    twins = {name for name in vendor if name[-5:] in ("_ptsz", "_ptds") and name[:-5] in ours}
    assert "cudaMemcpy_ptds" in twins
    assert twins - set(ours) == set()


def test_everything_that_pytorch_imports_is_there(ours):
    imports = (Path(__file__).parent / "pytorch-2.11-imports.txt").read_text().split()
    assert {ours.get(name) for name in imports} == {NODE}


def test_has_the_vendors_soname_and_needs_only_glibc(build):
    assert dynamic_entries(build.library, "SONAME") == [NODE]
    for needed in dynamic_entries(build.library, "NEEDED"):
        assert re.match(r"lib(c|dl|pthread)\.so|ld-linux", needed)


def test_can_be_opened_late_and_stays_open(build):
    assert "STATIC_TLS" not in " ".join(dynamic_entries(build.library, "FLAGS"))
    assert "NODELETE" in " ".join(dynamic_entries(build.library, "FLAGS_1"))


def test_cannot_end_the_process(build):
    imports = set(re.findall(r"U (\w+)", output_of("nm", "--dynamic", build.library)))
    assert "dlopen" in imports
    assert not imports & {"abort", "exit", "_exit", "_Exit", "raise", "__assert_fail"}
