"""Rules about the source tree that no compiler checks."""

import re

import pytest
from tools import exports

LAYERS = "cli preload recorder front runtime hooks staging observe driver os"


def test_includes_point_down_the_layers(source):
    layers = LAYERS.split()
    assert sorted(folder.name for folder in (source / "src").iterdir()) == sorted(layers)
    for path in (source / "src").rglob("*.[ch]"):
        for layer in re.findall(r'#include "(\w+)/', path.read_text()):
            assert layers.index(layer) >= layers.index(path.relative_to(source).parts[1]), path


def test_every_listed_driver_function_is_used(source):
    listed = set(re.findall(r"X\((cu\w+),", (source / "src/driver/functions.h").read_text()))
    lists = {source / "src/driver/functions.h", source / "src/driver/hand_typed.h"}
    headers = set(source.glob("src/**/*.h")) - lists
    files = [*source.glob("src/**/*.c"), *source.glob("compat/*/*.c"), *headers]
    code = " ".join(path.read_text() for path in files)
    assert listed and listed - set(re.findall(r"\w+", code)) == set()


@pytest.mark.parametrize(("suite", "version"), [("conformance", "13.0"), ("later", "13.5")])
def test_recordings_and_cases_correspond(build, source, suite, version):
    listing = build.run([build.root / f"tests/c/conformance/{suite}_legacy"], runtime="lite")
    cases = {line.split()[0] for line in listing.splitlines() if "no_driver" not in line.split()}
    recordings = (source / "tests/c/conformance/recordings" / version).glob("*.txt")
    assert {path.name.split(".")[0] for path in recordings} == cases


def test_cuda_12_has_a_recording_for_each_case_and_no_other(build_12, source):
    listing = build_12.run([build_12.root / "tests/c/conformance/conformance_legacy"], "lite")
    cases = {line.split()[0] for line in listing.splitlines() if "no_driver" not in line.split()}
    own, shared = (
        {
            path.name.split(".")[0]
            for path in (source / "tests/c/conformance/recordings" / version).glob("*.txt")
        }
        for version in ("12.9", "13.0")
    )
    assert own <= cases <= own | shared


def test_no_source_is_compiled_for_one_major_alone(source):
    for path in (source / "src").rglob("*.[ch]"):
        assert not re.search(r"(?m)^#if.*(CUDART_VERSION|CUDA_COMPAT_MAJOR)", path.read_text()), (
            path
        )


def test_grep_finds_every_export(either, source):
    files = [
        *source.glob("src/runtime/api/**/*.c"),
        *source.glob(f"compat/cuda{either.major}/*.[ch]"),
    ]
    files += source.glob(f"include/cuda_runtime_compat/cuda{either.major}.h")
    words = set(re.findall(r"\w+", " ".join(path.read_text() for path in files)))
    assert exports(either.library).keys() - words == set()


def test_each_hand_written_entry_point_logs_itself_with_its_own_parameters(source):
    unlogged, count = set(), 0
    for path in [*source.glob("src/runtime/api/**/*.c"), *source.glob("compat/cuda1?/*.c")]:
        definition = r"(?m)^cudaError_t\s+(_*cuda[A-Z]\w+)\(([^()]*)\) \{\s+([^;]*);"
        for name, parameters, first in re.findall(definition, path.read_text()):
            words = [
                name,
                *re.findall(r"(\w+)(?:,|$)", parameters.replace("void", "", parameters == "void")),
            ]
            count += 1
            if name.endswith("_ptsz"):
                words.insert(0, name.removesuffix("_ptsz"))
            if not first.startswith("LOGGED") or re.findall(r"\w+", first)[1:] != words:
                unlogged.add(name)
    assert count > 150 and unlogged == {
        "__cudaPopCallConfiguration",
        "__cudaRegisterHostVar",
        "__cudaRegisterUnifiedTable",
    }
