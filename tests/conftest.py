import re
from pathlib import Path

import pytest
from tools import output_of

from harness import Build

SOURCE = Path(__file__).parents[1]
# Tests that run CUDA 12's nvcc or read a program built by it. A marker on the function would also
# apply to its run for CUDA 13.
NEEDS_NVCC_12 = re.compile(
    r"(test_relinking.py::\w+|plugin_that_carries\w+|nine_tenths\w+|test_tells_a_(files|static)\w+)"
    r"\[12\b|test_cuda_12_has_a_recording|every_name_that_cuda_13_dropped"
)


def pytest_addoption(parser):
    parser.addoption("--build", default=SOURCE / "build", help="the CMake build folder")
    parser.addoption("--quick", action="store_true", help="skip the tests marked `release`")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if NEEDS_NVCC_12.search(item.nodeid):
            item.add_marker(pytest.mark.release("needs CUDA 12's nvcc"))
        if config.getoption("--quick") and (mark := item.get_closest_marker("release")):
            item.add_marker(pytest.mark.skip(f"{mark.args[0]}, so scripts/test --all runs it"))


@pytest.fixture(scope="session")
def source():
    return SOURCE


@pytest.fixture(scope="session")
def build(request):
    return Build(request.config.getoption("--build"))


@pytest.fixture(scope="session")
def newest(build):
    return build.newest_toolkit or pytest.skip("the newest toolkit is not installed")


@pytest.fixture(scope="session")
def build_12(build):
    folder = build.root / "cuda12"
    return Build(folder) if folder.exists() else pytest.skip("CUDA 12.9 is not installed")


@pytest.fixture(scope="session", params=["build_12", "build"], ids=["12", "13"])
def either(request):
    """The build of each major in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def prefix(build, tmp_path_factory):
    """An installation of the build, moved afterwards to show that it has no fixed paths."""
    work = tmp_path_factory.mktemp("installed")
    output_of(build.cmake, "--install", build.root, "--prefix", work / "first")
    return (work / "first").rename(work / "moved")
