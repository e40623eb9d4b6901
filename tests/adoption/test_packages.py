"""Each way of getting cudart-lite, tried outside the checkout."""

import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from containers import Buildah
from reporting import at
from tools import output_of

RUNTIMES = ["cudart12", "cudart13", "cudart12_static", "cudart13_static"]
# For a C function that is a program's entry point.
ALIGNED_STACK = ["-mincoming-stack-boundary=3"] if platform.machine() == "x86_64" else []
BUILDS_THE_LIBRARY = pytest.mark.release("builds the library again")


@pytest.fixture(scope="module")
def repository(source, tmp_path_factory):
    """The working tree as it stands, committed elsewhere."""
    copy = tmp_path_factory.mktemp("repository")
    for name in output_of(
        "git", "-C", source, "ls-files", "-co", "--exclude-standard"
    ).splitlines():
        if (source / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source / name, copy / name)
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Snapshot"]):
        output_of(*git, *command)
    return copy


def release_from(checkout, folder):
    if not shutil.which("micromamba") and not os.environ.get("SYSROOT"):
        pytest.skip("needs micromamba, for the sysroot")
    output_of(
        "env",
        "SOURCE_DATE_EPOCH=1700000000",
        checkout / "scripts/release",
        platform.machine(),
        folder,
    )
    return {path.suffix: path for path in folder.glob("cudart?lite*")}


@pytest.fixture(scope="module")
def release(source, tmp_path_factory):
    return release_from(source, tmp_path_factory.mktemp("release"))


def require_consumers_work(build, source, folder, *options):
    output_of(build.cmake, "-S", source / "tests/consumers/installed", "-B", folder, *options)
    output_of(build.cmake, "--build", folder, "--parallel", "2")
    for runtime in RUNTIMES:
        assert (
            build.run([folder / runtime], "vendor", "simulated")
            == f"{runtime[6:8]} on Simulated GPU 0\n"
        )


def require_demo_works(build, prefix):
    command = [prefix / "bin/cudart-lite", "run", "--require", build.root / "examples/demo"]
    output = build.run(command, "vendor", "simulated")
    assert f"runtime: {prefix}/lib/cudart-lite/13/" in output and "every byte matches" in output
    done = build.attempt(command, env={"CUDART_LITE_LOG": "info"})
    assert "every byte matches" in done.stdout and "driver front active" in done.stderr
    planted = build.root / "tests/c/programs/planted_bugs"
    assert at("leaked") in build.attempt([command[0], "report", planted, "leak"]).stderr
    done = build.attempt([command[0], "image", "--lean", "-o", prefix / "demo.tar", command[-1]])
    assert "our runtime and the driver front" in done.stdout


def test_the_cmake_package(build, source, prefix, tmp_path):
    require_consumers_work(build, source, tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")


@BUILDS_THE_LIBRARY
def test_fetch_content(build, source, repository, tmp_path):
    toolkit = f"-DCUDAToolkit_ROOT={build.vendor_include.parent}"
    require_consumers_work(build, source, tmp_path, f"-DREPOSITORY=file://{repository}", toolkit)


@pytest.mark.parametrize("major", [12, 13])
def test_pkg_config(build, source, prefix, tmp_path, monkeypatch, major):
    if not shutil.which("pkg-config"):
        pytest.skip("needs pkg-config")
    monkeypatch.setenv("PKG_CONFIG_PATH", str(prefix / "lib/pkgconfig"))
    flags = shlex.split(output_of("pkg-config", "--cflags", "--libs", f"cudart-lite-{major}"))
    shims = output_of("pkg-config", "--variable=shimdir", f"cudart-lite-{major}").strip()
    output_of(
        build.c_compiler,
        source / "tests/consumers/installed/main.c",
        f"-I{shims}",
        *flags,
        "-o",
        tmp_path / "program",
    )
    assert (
        build.run([tmp_path / "program"], "vendor", "simulated") == f"{major} on Simulated GPU 0\n"
    )


@BUILDS_THE_LIBRARY
def test_the_tarball_needs_only_an_old_glibc(build, release, tmp_path):
    output_of("tar", "-xf", release[".gz"], "-C", tmp_path, "--strip-components=1")
    require_demo_works(build, tmp_path)
    files = [tmp_path / "bin/cudart-lite", *tmp_path.glob("lib/cudart-lite/*/libcuda*.so.*")]
    files += tmp_path.rglob("cudart-lite-*.so")
    versions = re.findall(r"Name: GLIBC_2\.(\d+)", output_of("readelf", "--version-info", *files))
    assert len(files) == 30 and max(map(int, versions)) <= 17


@BUILDS_THE_LIBRARY
def test_the_preload_for_old_loaders_works_on_glibc_2_17(source, release, fake_runtime, tmp_path):
    output_of("tar", "-xf", release[".gz"], "-C", tmp_path, "--strip-components=1")
    tools = [sys.executable, source / "scripts/with_tools.py", f"sysroot-{platform.machine()}"]
    system = Path(output_of(*tools, "--", "printenv", "SYSROOT").strip()) / "lib64"
    library = fake_runtime("libcudart.so.13", "libcudart.so.13", "cudaRuntimeGetVersion")
    text = """int cudaRuntimeGetVersion(void *); void _exit(int), *dlopen(const char *, int);
    void start(void) { _exit(dlopen("./libcudart.so.13", 2) ? cudaRuntimeGetVersion(0) : 99); }"""
    libraries = [library, system / "libdl.so.2", system / "libc.so.6"]
    flags = ["-nostdlib", "-Wl,-e,start,--allow-shlib-undefined", *ALIGNED_STACK]
    output_of("cc", "-xc", "-", "-xnone", *libraries, *flags, "-o", tmp_path / "old", stdin=text)
    preload = tmp_path / "lib/cudart-lite/13/preload/$LIB/cudart-lite-preload-13-first.so"
    command = [next(system.glob("ld-linux*")), "--library-path", f"{system}:.", "./old"]
    for env, status in (({}, 7), ({"LD_PRELOAD": str(preload)}, 1)):
        done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, check=False)
        assert (done.returncode, done.stderr) == (status, b"")

    text = "int cuMemcpy(void) { return 7; } int cuCtxSetFlags(void) { return 0; }"
    driver = ["-shared", "-nostdlib", "-Wl,-soname,libcuda.so.1", "-o", tmp_path / "libcuda.so.1"]
    output_of("cc", "-xc", "-", *driver, stdin=text)
    text = """int cuMemcpy(void);
    void _exit(int), *dlopen(const char *, int), *dlsym(void *, char *);
    int has(void *in, char *name) { return dlsym(in, name) != 0; }
    void start(void) {
        _exit(cuMemcpy() + 8 * has(dlopen("libcuda.so.1", 2), "cudartLiteGetFrontCounter") +
              16 * has(0, "cuMemcpyAsync"));
    }"""
    libraries[0] = tmp_path / "libcuda.so.1"
    output_of("cc", "-xc", "-", "-xnone", *libraries, *flags, "-o", tmp_path / "old", stdin=text)
    preload = tmp_path / "lib/cudart-lite/front/preload/$LIB/cudart-lite-preload-front.so"
    for env, status in (({}, 7), ({"LD_PRELOAD": str(preload)}, 15)):
        done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, check=False)
        assert (done.returncode, done.stderr) == (status, b"")


@BUILDS_THE_LIBRARY
def test_the_deb(build, release, tmp_path):
    if not shutil.which("dpkg-deb"):
        pytest.skip("needs dpkg")
    assert output_of("dpkg-deb", "--field", release[".deb"], "Depends") == "libc6 (>= 2.17)\n"
    output_of("dpkg-deb", "--extract", release[".deb"], tmp_path)
    require_demo_works(build, tmp_path / "usr")
    assert (tmp_path / "usr/share/man/man1/cudart-lite.1").exists()


@BUILDS_THE_LIBRARY
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_pip(build, request, tmp_path, origin):
    wanted = (
        request.getfixturevalue("release")[".whl"]
        if origin == "wheel"
        else f"git+file://{request.getfixturevalue('repository')}"
    )
    output_of(sys.executable, "-m", "venv", tmp_path)
    output_of(tmp_path / "bin/pip", "install", wanted)
    require_demo_works(build, tmp_path)
    output_of(tmp_path / "bin/pip", "uninstall", "--yes", "cudart-lite")
    assert not [path for path in tmp_path.rglob("*cudart*") if not path.is_dir()]


@BUILDS_THE_LIBRARY
def test_the_recipe_for_a_python_service(build, source, release, tmp_path):
    if subprocess.call(["/usr/bin/python3", "-c", "import ensurepip"]):
        pytest.skip("needs python3-venv")
    context = tmp_path / "context"
    context.mkdir()
    shutil.copy(release[".whl"], context)
    (context / "requirements.txt").touch()
    (context / "service.py").write_text("""import ctypes
driver, size = ctypes.CDLL("libcuda.so.1"), ctypes.c_size_t()
assert driver.cuInit(0) == 0 == driver.cuDeviceTotalMem_v2(ctypes.byref(size), 0)
print(size.value >> 30, hasattr(driver, "cudartLiteGetFrontCounter"))""")
    buildah = Buildah(tmp_path, "PATH=/usr/bin", "PIP_NO_INDEX=1", "LD_LIBRARY_PATH=/driver")
    buildah.build(source / "packaging/Containerfile.python", "BASE", context)
    entry_point = json.loads(buildah("inspect", "built"))["OCIv1"]["config"]["Entrypoint"]
    host = f"--volume={build.drivers}/simulated:/driver:ro", "--env=CUDART_LITE_MEMORY_LIMIT=6G"
    started = buildah("run", *Buildah.OPTIONS, *host, buildah("from", "built"), "--", *entry_point)
    assert started == "6 True"


@BUILDS_THE_LIBRARY
def test_another_checkout_releases_the_same_bytes(source, repository, release, tmp_path):
    other = shutil.copytree(repository, tmp_path / "other")
    (other / ".deps").symlink_to(source / ".deps")
    again = release_from(other, tmp_path / "again")
    assert set(release) == {".gz", ".deb", ".whl"}
    assert [
        kind for kind in release if release[kind].read_bytes() != again[kind].read_bytes()
    ] == []
