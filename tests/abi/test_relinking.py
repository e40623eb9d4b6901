"""The flags in docs/relinking.md relink unedited projects, with NVIDIA's runtime installed too."""

import os
import shutil
from pathlib import Path

import pytest
from tools import dynamic_entries, output_of

LINKAGES = pytest.mark.parametrize("linkage", ["static", "shared"])
DEBIANS_CRATES = Path("/usr/share/cargo/registry")


@pytest.fixture
def projects(either, source, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{either.nvcc.parent}:{os.environ['PATH']}")
    return Path(shutil.copytree(source / "tests/consumers", tmp_path / "consumers"))


@pytest.fixture(scope="module")
def folder(either):
    return either.library.parent


@pytest.fixture(scope="module")
def linker_flags(folder):
    return f"-L{folder} -Wl,--disable-new-dtags,-rpath,{folder}"


def require_ours(build, program, linkage):
    """NVIDIA's library is first on the search path."""
    assert (build.soname in dynamic_entries(program, "NEEDED")) == (linkage == "shared")
    assert build.run([program], runtime="vendor", driver="simulated") == "cudart-lite\n"


def build_with_nvcc(build, projects, linkage):
    sources = [projects / "main.c", projects / "answer.cu"]
    toolkit = f"-L{build.vendor_library.parent}"
    output_of("nvcc", "-cudart", linkage, toolkit, *sources, "-o", projects / "program")
    return projects / "program"


@LINKAGES
def test_without_the_flags_the_vendors_runtime_answers(either, projects, linkage):
    program = build_with_nvcc(either, projects, linkage)
    assert either.run([program], runtime="vendor", driver="simulated") == "another runtime\n"


@LINKAGES
def test_nvcc(either, projects, folder, linkage, monkeypatch):
    flags = f"-L{folder} -Xlinker --disable-new-dtags,-rpath,{folder}"
    monkeypatch.setenv("NVCC_PREPEND_FLAGS", flags)
    require_ours(either, build_with_nvcc(either, projects, linkage), linkage)


def test_cmake(either, projects, folder, linker_flags, monkeypatch):
    monkeypatch.setenv("LDFLAGS", linker_flags)
    options = [
        f"-DCUDA_cudart_LIBRARY={folder}/libcudart.so",
        f"-DCUDA_cudart_static_LIBRARY={folder}/libcudart_static.a",
        "-DCMAKE_CUDA_ARCHITECTURES=75",
    ]
    output_of(either.cmake, "-S", projects / "cmake", "-B", projects / "out", *options)
    output_of(either.cmake, "--build", projects / "out")
    has_cublas = (either.vendor_library.parent / "libcublas.so").exists()
    for way in ["implied", "named", *["cublas"] * has_cublas]:
        for linkage in ("static", "shared"):
            require_ours(either, projects / f"out/{way}_{linkage}", linkage)


@LINKAGES
def test_rust_with_the_cc_crate(either, projects, folder, linkage, monkeypatch):
    if not shutil.which("cargo") or not list(DEBIANS_CRATES.glob("cc-1.*")):
        pytest.skip("needs cargo, and the cc crate from Debian's librust-cc-dev")
    flags = f"-L native={folder} -C link-arg=-Wl,--disable-new-dtags,-rpath,{folder}"
    monkeypatch.setenv("RUSTFLAGS", flags)
    monkeypatch.chdir(projects / "rust")
    offline = ["--config", 'source.crates-io.replace-with="debian"']
    offline += ["--config", f'source.debian.directory="{DEBIANS_CRATES}"']
    features = ["--features", "shared"] * (linkage == "shared")
    output_of("cargo", *offline, "build", "--offline", "--target-dir", "out", *features)
    require_ours(either, projects / "rust/out/debug/consumer", linkage)


@LINKAGES
def test_cgo(either, projects, linker_flags, linkage, monkeypatch):
    if not shutil.which("go"):
        pytest.skip("needs go")
    monkeypatch.setenv("CGO_LDFLAGS", linker_flags)
    monkeypatch.chdir(projects / "go")
    output_of("nvcc", "-c", "-Xcompiler", "-fPIC", "../answer.cu", "-o", "../answer.o")
    output_of("go", "build", "-buildvcs=false", "-tags", linkage, "-o", "program")
    require_ours(either, projects / "go/program", linkage)
