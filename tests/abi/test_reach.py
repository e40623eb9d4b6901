"""Every export is called by some test, and most by a conformance case that runs on a GPU."""

import re

from tools import exports, output_of


def imported_by(programs):
    assert programs
    return set(re.findall(r"U (\w+)", output_of("nm", "--dynamic", *programs)))


def conformance_programs(build):
    folder = build.root / "tests/c/conformance"
    return [*folder.glob("*_legacy"), *folder.glob("*_per_thread"), *folder.glob("*.so")]


def test_every_export_is_reached(build):
    simulated = list((build.root / "tests/c/simulated").glob("test_*"))
    assert (
        set(exports(build.library)) - imported_by(conformance_programs(build) + simulated) == set()
    )


def test_conformance_reaches_nine_tenths_of_the_vendors_names(either):
    names = set(exports(either.vendor_library))
    assert len(names & imported_by(conformance_programs(either))) >= 0.9 * len(names)


def test_conformance_reaches_every_name_that_cuda_13_dropped_or_changed(build, build_12, source):
    dropped = exports(build_12.library).keys() - exports(build.library).keys()
    own = " ".join(path.read_text() for path in (source / "compat/cuda12").glob("*.c"))
    changed = set(re.findall(r"(?m)^(?:cudaError_t |[A-Z_]+\()(cuda\w+)", own))
    twins = {f"{name}_ptsz" for name in changed} & exports(build_12.library).keys()
    assert len(dropped) == 30 and len(changed) > 20
    assert (dropped | changed | twins) - imported_by(conformance_programs(build_12)) == set()


def test_the_sweep_of_bad_arguments_reaches_every_call_that_can_refuse_one(build):
    sweeps = list((build.root / "tests/c/conformance").glob("bad_arguments_*"))
    left_out = r"__cuda|cudartLite|cudaSubgrid|cudaGetError|cudaCreateChannelDesc|cudaDeviceReset"
    names = {name.removesuffix("_ptsz") for name in exports(build.library)} - imported_by(sweeps)
    assert {name for name in names if not re.match(left_out, name)} == set()
