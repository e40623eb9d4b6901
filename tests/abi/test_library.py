"""The ELF file: what it exports, and what it needs from the system."""

import re
from pathlib import Path

import pytest
from tools import dynamic_entries, exports, output_of

NODE = "libcudart.so.13"
EXTENSIONS = {
    "cudartLiteGetCounter": "CUDART_LITE_1",
    "cudartLiteSetPeerAccess": "CUDART_LITE_1",
    "cudartLiteExplainStart": "CUDART_LITE_2",
}


@pytest.fixture(scope="module")
def ours(build):
    return exports(build.library)


def test_exports_are_those_spelled_out(source, ours):
    assert set(ours) == set(re.findall(r"(?m)^ +(\w+);", (source / "exports.map").read_text()))


def test_has_every_name_of_the_first_minor(build, ours):
    vendor = exports(build.vendor_library)
    assert len(vendor) >= 422 and vendor.items() - ours.items() == set()


def test_cuda_12_has_the_names_of_its_last_minor_and_the_extensions_alone(build_12):
    vendor = exports(build_12.vendor_library)
    assert len(vendor) == 435 and exports(build_12.library) == vendor | EXTENSIONS


def test_has_the_names_of_the_newest_minor_and_the_extensions_alone(newest, ours):
    """Run against a newer toolkit, the failure lists what that one adds."""
    assert ours == exports(newest / "lib/libcudart.so.13") | EXTENSIONS


@pytest.mark.parametrize("release", ["2.11", "2.16"])
def test_everything_that_pytorch_imports_is_there(ours, release):
    imports = (Path(__file__).parent / f"pytorch-{release}-imports.txt").read_text().split()
    assert {ours.get(name) for name in imports} == {NODE}


def test_is_under_half_the_size_of_nvidias(either, tmp_path):
    output_of("strip", "-o", tmp_path / "stripped", either.library)
    assert (tmp_path / "stripped").stat().st_size < either.vendor_library.stat().st_size / 2


def test_has_the_vendors_soname_and_needs_only_glibc(either):
    assert dynamic_entries(either.library, "SONAME") == [either.soname]
    for needed in dynamic_entries(either.library, "NEEDED"):
        assert re.match(r"lib(c|dl|pthread)\.so|ld-linux", needed)


def test_can_be_opened_late_and_stays_open(either):
    assert "STATIC_TLS" not in " ".join(dynamic_entries(either.library, "FLAGS"))
    assert "NODELETE" in " ".join(dynamic_entries(either.library, "FLAGS_1"))


def test_is_hardened(either):
    for path in (either.library, either.command):
        segments = output_of("readelf", "--segments", "--wide", path)
        assert "GNU_RELRO" in segments and "BIND_NOW" in " ".join(dynamic_entries(path, "FLAGS"))
        assert re.search(r"GNU_STACK.* RW ", segments) and " RWE " not in segments


def test_cannot_end_the_process(either):
    imports = set(re.findall(r"U (\w+)", output_of("nm", "--dynamic", either.library)))
    assert "dlopen" in imports
    assert not imports & {"abort", "exit", "_exit", "_Exit", "raise", "__assert_fail"}
