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


def test_conformance_reaches_nine_tenths_of_the_first_minor(build):
    names = set(exports(build.vendor_library))
    assert len(names & imported_by(conformance_programs(build))) >= 0.9 * len(names)
