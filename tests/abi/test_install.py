"""The library builds alone from two headers, and installs as a usable tree."""

import shutil

import pytest
from tools import exports, output_of

BUILDS_THE_LIBRARY = pytest.mark.release("builds the library again")


def install_from_headers(build, source, headers, work):
    (work / "toolkit/include").mkdir(parents=True)
    for header in ("cuda.h", "cudaTypedefs.h"):
        shutil.copy(headers / header, work / "toolkit/include")
    options = ["-DBUILD_TESTING=OFF", f"-DCUDAToolkit_ROOT={work}/toolkit"]
    output_of(build.cmake, "-S", source, "-B", work / "build", *options)
    assert f"{work}/toolkit/include" in (work / "build/CMakeCache.txt").read_text()
    output_of(build.cmake, "--build", work / "build", "--parallel", "4")
    output_of(build.cmake, "--install", work / "build", "--prefix", work / "prefix")
    return work / "prefix"


@pytest.fixture(scope="module")
def from_headers(build, source, tmp_path_factory):
    return install_from_headers(
        build, source, build.vendor_include, tmp_path_factory.mktemp("first")
    )


@pytest.fixture(params=["prefix", pytest.param("from_headers", marks=BUILDS_THE_LIBRARY)])
def installed(request):
    return request.getfixturevalue(request.param)


@BUILDS_THE_LIBRARY
def test_the_newest_headers_build_the_same_code(build, source, newest, from_headers, tmp_path):
    other = install_from_headers(build, source, newest / "include", tmp_path)
    libraries = [each / "lib/cudart-lite/13/libcudart.so.13" for each in (from_headers, other)]
    assert exports(libraries[0]) == exports(libraries[1])
    code = [output_of("objdump", "--full-contents", "--section=.text", each) for each in libraries]
    assert code[0].split("Contents")[1] == code[1].split("Contents")[1]


@pytest.mark.parametrize("major", [12, 13])
def test_each_major_has_a_folder_with_the_vendors_names_and_ours(installed, major):
    folder = installed / f"lib/cudart-lite/{major}"
    shared, archive = folder / f"libcudart.so.{major}", folder / "libcudart_static.a"
    assert {path.name: path.resolve() for path in folder.glob("lib*")} == {
        shared.name: shared,
        "libcudart.so": shared,
        "libcudart_lite.so": shared,
        archive.name: archive,
        "libcudart_lite.a": archive,
    }
    assert len(list(installed.rglob("libcudart*"))) == 10


def test_a_relinked_program_ignores_the_vendors_copy(build, source, installed, tmp_path):
    folder, program = installed / "lib/cudart-lite/13", tmp_path / "relinked"
    output_of(
        build.c_compiler,
        source / "tests/c/programs/relinked.c",
        "-o",
        program,
        "-D_GNU_SOURCE",
        f"-I{source}/tests/c/support",
        f"-I{installed}/include",
        f"-L{folder}",
        "-lcudart_lite",
        f"-Wl,--disable-new-dtags,-rpath,{folder}",
        "-ldl",
    )
    assert build.run([program], runtime="vendor", driver="simulated") == "cudaSuccess\n"


def test_the_demo_crosses_two_simulated_devices(build):
    output = build.run(
        [build.root / "examples/demo"], "lite", "simulated", env={"SIM_DEVICES": "2"}
    )
    assert f"runtime: {build.library}\n" in output
    assert output.count("every byte matches") == 2
