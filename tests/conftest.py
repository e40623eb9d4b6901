from pathlib import Path

import pytest

from harness import Build

SOURCE = Path(__file__).parents[1]


def pytest_addoption(parser):
    parser.addoption("--build", default=SOURCE / "build", help="the CMake build folder")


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
